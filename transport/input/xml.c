#include "transport/input/xml.h"

#include <libxml/parser.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *path;
    GError **error;
} Parsing;

/* Later errors only follow from the first. The second parameter gained a const in libxml2 2.12. */
static void note_first_error(void *context, const xmlError *problem)
{
    const Parsing *parsing = ((xmlParserCtxt *)context)->_private;

    if (problem->level >= XML_ERR_ERROR && !*parsing->error)
        (void)fail(parsing->error, "%s:%d: not valid XML: %.*s", parsing->path, problem->line,
                   (int)strcspn(problem->message, "\n"), problem->message);
}

xmlNode *xml_parse(Reader *r, const char *path, const char *root_name)
{
    char *text;
    gsize size;

    if (!g_file_get_contents(path, &text, &size, r->error))
        longjmp(r->refused, 1);
    adopt(r, text);

    xmlParserCtxt *parser = xmlNewParserCtxt();
    Parsing parsing = {path, r->error};
    xmlDoc *document = NULL;

    parser->_private = &parsing;
    parser->sax->serror = (xmlStructuredErrorFunc)note_first_error;
    if (size <= INT_MAX)
        document = xmlCtxtReadMemory(parser, text, (int)size, NULL, NULL,
                                     XML_PARSE_NONET | XML_PARSE_BIG_LINES);
    xmlFreeParserCtxt(parser);
    g_ptr_array_add(r->documents, document);
    if (!document && !*r->error)
        (void)fail(r->error, "%s: the file is empty, or larger than 2 GB", path);
    if (!document || *r->error)
        longjmp(r->refused, 1);
    xmlNode *root = xmlDocGetRootElement(document);

    document->_private = adopt(r, g_strdup(path));
    /* Entities could expand without bound. */
    if (document->intSubset)
        refuse(r, root, "a DOCTYPE is not supported");
    if (strcmp((const char *)root->name, root_name) != 0)
        refuse(r, root, "the file holds <%s>; it must hold a whole <%s>", root->name, root_name);
    return root;
}

/* A node's _private says how much of it has been read. */
static char read_as_element, read_whole;

static bool is_named(const xmlNode *node, const char *name)
{
    return node->type == XML_ELEMENT_NODE && strcmp((const char *)node->name, name) == 0;
}

static xmlNode *find_element(xmlNode *from, const char *name)
{
    while (from && !is_named(from, name))
        from = from->next;
    return from;
}

xmlNode *xml_next(xmlNode *parent, xmlNode *after, const char *name)
{
    xmlNode *node = find_element(after ? after->next : parent ? parent->children : NULL, name);

    if (node && !node->_private)
        node->_private = &read_as_element;
    return node;
}

xmlNode *xml_child(Reader *r, xmlNode *parent, const char *name)
{
    xmlNode *child = xml_next(parent, NULL, name);
    const xmlNode *second = child ? xml_next(parent, child, name) : NULL;

    if (second)
        refuse(r, second, "<%s> is given twice; the first is on line %ld", name,
               xmlGetLineNo(child));
    return child;
}

xmlNode *xml_required_child(Reader *r, xmlNode *parent, const char *name)
{
    xmlNode *child = xml_child(r, parent, name);

    if (!child)
        refuse(r, parent, "<%s> needs a <%s>", parent->name, name);
    return child;
}

const xmlNode *xml_place(xmlNode *node, const char *name)
{
    const xmlNode *child = node ? find_element(node->children, name) : NULL;

    return child ? child : node;
}

char *xml_text(Reader *r, xmlNode *node, const char *name)
{
    xmlNode *attribute = node ? (xmlNode *)xmlHasProp(node, (const xmlChar *)name) : NULL;
    xmlNode *child = xml_child(r, node, name), *field = attribute ? attribute : child;

    if (attribute && child)
        refuse(r, child, "'%s' is given both as an attribute and as an element", name);
    if (!field)
        return NULL;
    if (child && xmlFirstElementChild(child))
        refuse(r, child, "<%s> must hold text, not other elements", name);
    field->_private = &read_whole;

    xmlChar *content = xmlNodeGetContent(field);
    char *text = adopt(r, g_strdup(content ? (char *)content : ""));

    xmlFree(content);
    return g_strstrip(text);
}

bool xml_has(Reader *r, xmlNode *node, const char *name)
{
    return node && (xmlHasProp(node, (const xmlChar *)name) || xml_child(r, node, name));
}

char **xml_words(Reader *r, xmlNode *node, const char *name, int *count)
{
    static const char separators[] = " \t\r\n";
    char *text = xml_text(r, node, name), *rest;

    if (!text || !*text)
        refuse(r, xml_place(node, name), "<%s> needs a value for '%s'", node->name, name);
    char **words = scratch(r, strlen(text) / 2 + 1, sizeof *words);

    *count = 0;
    for (char *word = strtok_r(text, separators, &rest); word;
         word = strtok_r(NULL, separators, &rest))
        words[(*count)++] = word;
    return words;
}

static double parse_real(Reader *r, xmlNode *node, const char *name, const char *word)
{
    char *end;
    double value = g_ascii_strtod(word, &end);

    if (*end || !isfinite(value))
        refuse(r, xml_place(node, name), "'%s' of <%s> has '%.40s', which is not a finite number%s",
               name, node->name, word,
               *end == ',' ? "; separate numbers by spaces and use a decimal point" : "");
    return value;
}

static gint64 parse_integer(Reader *r, xmlNode *node, const char *name, const char *word,
                            gint64 low, gint64 high)
{
    gint64 value;

    if (g_ascii_string_to_signed(word, 10, low, high, &value, NULL))
        return value;
    /* People write 1e6 particles. */
    double real = parse_real(r, node, name, word);

    if (real != floor(real) || real < (double)low || real > (double)high || fabs(real) > 0x1p53)
        refuse(r, xml_place(node, name),
               "'%s' of <%s> has '%.40s'; it must be a whole number from %" G_GINT64_FORMAT
               " to %" G_GINT64_FORMAT,
               name, node->name, word, low, high);
    return (gint64)real;
}

int xml_id_in(Reader *r, xmlNode *node, const char *name, const char *word)
{
    return (int)parse_integer(r, node, name, word, 0, INT32_MAX);
}

Integers xml_integers(Reader *r, xmlNode *node, const char *name)
{
    int count;
    char **words = xml_words(r, node, name, &count);
    int *values = keep(r, count, sizeof *values);

    for (int w = 0; w < count; w++)
        values[w] = xml_id_in(r, node, name, words[w]);
    return (Integers){values, count};
}

Reals xml_reals(Reader *r, xmlNode *node, const char *name)
{
    int count;
    char **words = xml_words(r, node, name, &count);
    double *values = keep(r, count, sizeof *values);

    for (int w = 0; w < count; w++)
        values[w] = parse_real(r, node, name, words[w]);
    return (Reals){values, count};
}

static char **counted_words(Reader *r, xmlNode *node, const char *name, int expected)
{
    int count;
    char **words = xml_words(r, node, name, &count);

    if (count != expected)
        refuse(r, xml_place(node, name), "'%s' of <%s> has %d values; it must have %d", name,
               node->name, count, expected);
    return words;
}

void xml_vector(double *values, Reader *r, xmlNode *node, const char *name, int count)
{
    char **words = counted_words(r, node, name, count);

    for (int w = 0; w < count; w++)
        values[w] = parse_real(r, node, name, words[w]);
}

gint64 xml_integer(Reader *r, xmlNode *node, const char *name, gint64 low, gint64 high)
{
    return parse_integer(r, node, name, *counted_words(r, node, name, 1), low, high);
}

double xml_real(Reader *r, xmlNode *node, const char *name)
{
    return parse_real(r, node, name, *counted_words(r, node, name, 1));
}

int xml_integer_or(Reader *r, xmlNode *node, const char *name, int low, int high, int otherwise)
{
    return xml_has(r, node, name) ? (int)xml_integer(r, node, name, low, high) : otherwise;
}

int xml_id(Reader *r, xmlNode *node, const char *name)
{
    return (int)xml_integer(r, node, name, 0, INT32_MAX);
}

const char *xml_word(Reader *r, xmlNode *node, const char *name)
{
    return *counted_words(r, node, name, 1);
}

double xml_amount_or(Reader *r, xmlNode *node, const char *name, double otherwise)
{
    if (!xml_has(r, node, name))
        return otherwise;
    double amount = xml_real(r, node, name);

    if (amount < 0)
        refuse(r, xml_place(node, name), "'%s' of <%s> is %g; it must not be negative", name,
               node->name, amount);
    return amount;
}

int xml_word_among(Reader *r, xmlNode *node, const char *name, const char *word,
                   const char *const *choices)
{
    for (int c = 0; choices[c]; c++)
        if (g_ascii_strcasecmp(word, choices[c]) == 0)
            return c;
    refuse(r, xml_place(node, name),
           "'%s' of <%s> is '%.40s', which is not supported; it may be: %s", name, node->name, word,
           (char *)adopt(r, g_strjoinv(", ", (char **)choices)));
}

int xml_choice(Reader *r, xmlNode *node, const char *name, const char *const *choices,
               int otherwise)
{
    const char *word = xml_text(r, node, name);

    if (!word && otherwise == NONE)
        refuse(r, node, "<%s> needs a value for '%s'", node->name, name);
    return word ? xml_word_among(r, node, name, word, choices) : otherwise;
}

bool xml_flag(Reader *r, xmlNode *node, const char *name, bool otherwise)
{
    return xml_choice(r, node, name, CHOICES("false", "true", "0", "1", "no", "yes"), otherwise) %
           2;
}

xmlNode *xml_add_child(xmlNode *parent, const char *name)
{
    xmlNode *child = xmlNewChild(parent, NULL, (const xmlChar *)name, NULL);

    child->line = parent->line;
    child->_private = &read_whole;
    return child;
}

void xml_set(xmlNode *node, const char *name, const char *text)
{
    xmlSetProp(node, (const xmlChar *)name, (const xmlChar *)text);
}

const char *xml_join(Reader *r, Reals values)
{
    GString *text = g_string_new(NULL);

    for (int n = 0; n < values.count; n++)
        g_string_append_printf(text, "%.17g ", values.of[n]);
    return adopt(r, g_string_free(text, FALSE));
}

void xml_pass_over(xmlNode *node, const char *name)
{
    xmlAttr *attribute = node ? xmlHasProp(node, (const xmlChar *)name) : NULL;

    if (attribute)
        attribute->_private = &read_whole;
    FOR_EACH (child, node, name)
        child->_private = &read_whole;
}

void xml_pass_over_with_notice(xmlNode *node, const char *const *names)
{
    for (; node && *names; names++) {
        if (xmlHasProp(node, (const xmlChar *)*names) || find_element(node->children, *names))
            notice(xml_place(node, *names), "'%s' changes no result, and is passed over", *names);
        xml_pass_over(node, *names);
    }
}

void xml_refuse_unread(Reader *r, const xmlNode *node)
{
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        if (!attribute->_private)
            refuse(r, node, "'%s' of <%s> is misspelt or not supported", attribute->name,
                   node->name);
    for (const xmlNode *child = node->children; child; child = child->next) {
        if (child->type == XML_TEXT_NODE && !xmlIsBlankNode(child))
            refuse(r, node, "<%s> holds stray text, '%.40s'", node->name,
                   g_strstrip(adopt(r, g_strdup((char *)child->content))));
        if (child->type != XML_ELEMENT_NODE || child->_private == &read_whole)
            continue;
        if (!child->_private)
            refuse(r, child, "<%s> in <%s> is misspelt or not supported", child->name, node->name);
        xml_refuse_unread(r, child);
    }
}
