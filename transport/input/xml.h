/* The fields of OpenMC's XML. A field is an attribute or a child element of that name.
 *
 * Each getter marks what it reads. Whatever is left unmarked at the end is refused by name, so no
 * input is ever ignored. An optional field's node may be NULL. */
#ifndef TRANSPORT_INPUT_XML_H
#define TRANSPORT_INPUT_XML_H

#include "transport/input/reader.h"

xmlNode *xml_parse(Reader *r, const char *path, const char *root_name);
xmlNode *xml_next(xmlNode *parent, xmlNode *after, const char *name);
#define FOR_EACH(node, parent, name)                                                               \
    for (xmlNode *node = xml_next(parent, NULL, name); node; node = xml_next(parent, node, name))
/* The only child of that name, or NULL. */
xmlNode *xml_child(Reader *r, xmlNode *parent, const char *name);
xmlNode *xml_required_child(Reader *r, xmlNode *parent, const char *name);
/* The field's own element if it has one, for messages. */
const xmlNode *xml_place(xmlNode *node, const char *name);

/* Without surrounding blanks, or NULL. */
char *xml_text(Reader *r, xmlNode *node, const char *name);
bool xml_has(Reader *r, xmlNode *node, const char *name);

/* These refuse a field that is missing or malformed. Lists stay with the problem. */
char **xml_words(Reader *r, xmlNode *node, const char *name, int *count);
const char *xml_word(Reader *r, xmlNode *node, const char *name);
Integers xml_integers(Reader *r, xmlNode *node, const char *name);
Reals xml_reals(Reader *r, xmlNode *node, const char *name);
void xml_vector(double *values, Reader *r, xmlNode *node, const char *name, int count);
gint64 xml_integer(Reader *r, xmlNode *node, const char *name, gint64 low, gint64 high);
int xml_id(Reader *r, xmlNode *node, const char *name);
int xml_id_in(Reader *r, xmlNode *node, const char *name, const char *word);
double xml_real(Reader *r, xmlNode *node, const char *name);

int xml_integer_or(Reader *r, xmlNode *node, const char *name, int low, int high, int otherwise);
/* Refuses a negative one. */
double xml_amount_or(Reader *r, xmlNode *node, const char *name, double otherwise);

/* The word's position among `choices`, which end with NULL. Letter case does not matter. */
int xml_word_among(Reader *r, xmlNode *node, const char *name, const char *word,
                   const char *const *choices);
/* The same for a field; a missing one gives `otherwise`, or is refused if that is NONE. */
int xml_choice(Reader *r, xmlNode *node, const char *name, const char *const *choices,
               int otherwise);
#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})
bool xml_flag(Reader *r, xmlNode *node, const char *name, bool otherwise);

/* For input that the reader writes itself. A child has its parent's line. */
xmlNode *xml_add_child(xmlNode *parent, const char *name);
void xml_set(xmlNode *node, const char *name, const char *text);
const char *xml_join(Reader *r, Reals values);
#define xml_set_reals(r, node, name, ...) xml_set(node, name, xml_join(r, __VA_ARGS__))

/* For fields that cannot change a result. */
void xml_pass_over(xmlNode *node, const char *name);
void xml_pass_over_with_notice(xmlNode *node, const char *const *names);
void xml_refuse_unread(Reader *r, const xmlNode *node);

#endif
