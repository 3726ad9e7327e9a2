/* The names of scores. */
#include "transport/input/xml.h"
#include "transport/kernels/mt.h"

enum { MT_DAMAGE = 444, MT_LOCAL_HEATING = 901, LAST_MT = 999 };

/* By SCORE_*. */
static const char *const score_names[SCORE_REACTION] = {"flux",          "total",   "absorption",
                                                        "scatter",       "fission", "nu-fission",
                                                        "kappa-fission", "current", "dose"};

/* What follows the comma in (n,...), by MT. */
/* clang-format off */
static const char *const outgoing[] = {
    [1] = "total", "elastic", "nonelastic", "level", "misc", [11] = "2nd", [16] = "2n", "3n",
    "fission", "f", "nf", "2nf", "na", "n3a", "2na", "3na", [27] = "absorption", "np", "n2a",
    "2n2a", [32] = "nd", "nt", "n3He", "nd2a", "nt2a", "4n", "3nf", [41] = "2np", "3np",
    [44] = "n2p", "npa", [101] = "disappear", "gamma", "p", "d", "t", "3He", "a", "2a", "3a",
    [111] = "2p", "pa", "t2a", "d2a", "pd", "pt", "da", [152] = "5n", "6n", "2nt", "ta", "4np",
    "3nd", "nda", "2npa", "7n", "8n", "5np", "6np", "7np", "4na", "5na", "6na", "7na", "4nd",
    "5nd", "6nd", "3nt", "4nt", "5nt", "6nt", "2n3He", "3n3He", "4n3He", "3n2p", "3n2a", "3npa",
    "dt", "npd", "npt", "ndt", "np3He", "nd3He", "nt3He", "nta", "2n2p", "p3He", "d3He", "3Hea",
    "4n2p", "4n2a", "4npa", "3p", "n3p", "3n2pa", "5n2p", [203] = "Xp", "Xd", "Xt", "X3He", "Xa"};
/* clang-format on */

/* Reactions to each level of the residual nucleus, and lastly to the continuum. */
static const struct {
    int ground, continuum;
    const char *particle;
} levels[] = {{50, 91, "n"},     {600, 649, "p"}, {650, 699, "d"}, {700, 749, "t"},
              {750, 799, "3He"}, {800, 849, "a"}, {875, 891, "2n"}};

static const struct {
    const char *name;
    int mt;
} aliases[] = {{"elastic", MT_ELASTIC}, {"capture", MT_CAPTURE}, {"H1-production", 203},
               {"H2-production", 204},  {"H3-production", 205},  {"He3-production", 206},
               {"He4-production", 207}};

/* The reactions whose names have another form. */
static const char *const own_names[] = {
    [MT_HEATING] = "heating",           [MT_DAMAGE] = "damage-energy",
    [MT_COHERENT] = "coherent-scatter", [MT_INCOHERENT] = "incoherent-scatter",
    [MT_PAIR] = "pair-production",      [MT_PHOTOELECTRIC] = "photoelectric"};

typedef struct {
    char text[24];
} ReactionName;

static ReactionName reaction_name(int mt)
{
    ReactionName name;

    g_snprintf(name.text, sizeof name.text, "MT=%d", mt);
    if (mt < (int)G_N_ELEMENTS(own_names) && own_names[mt])
        g_strlcpy(name.text, own_names[mt], sizeof name.text);
    if (mt < (int)G_N_ELEMENTS(outgoing) && outgoing[mt])
        g_snprintf(name.text, sizeof name.text, "(n,%s)", outgoing[mt]);
    for (size_t n = 0; n < G_N_ELEMENTS(levels); n++)
        if (mt >= levels[n].ground && mt <= levels[n].continuum)
            g_snprintf(name.text, sizeof name.text,
                       mt == levels[n].continuum ? "(n,%sc)" : "(n,%s%d)", levels[n].particle,
                       mt - levels[n].ground);
    return name;
}

/* 0 if it names none. */
static int mt_named(const char *word)
{
    gint64 number;

    if (g_ascii_string_to_signed(word, 10, 1, LAST_MT, &number, NULL))
        return (int)number;
    for (size_t n = 0; n < G_N_ELEMENTS(aliases); n++)
        if (g_ascii_strcasecmp(word, aliases[n].name) == 0)
            return aliases[n].mt;
    for (int mt = 1; mt <= LAST_MT; mt++)
        if (g_ascii_strcasecmp(word, reaction_name(mt).text) == 0)
            return mt;
    return 0;
}

static int slot_of(Reader *r, int mt)
{
    for (guint slot = 0; slot < r->scored_mts->len; slot++)
        if (*AT(r->scored_mts, int, slot) == mt)
            return (int)slot;
    return add_entries(r->scored_mts, &mt, 1);
}

Score parse_score(const char **name, Reader *r, const xmlNode *where, const char *word)
{
    Score score = {SCORE_FLUX, NONE, 0, NONE};

    for (; score.kind < SCORE_REACTION; score.kind++)
        if (g_ascii_strcasecmp(word, *name = score_names[score.kind]) == 0)
            return score;
    score.mt = mt_named(word);

    bool is_other_photon_part =
        score.mt > 500 && score.mt < 600 && (score.mt > MT_PHOTOELECTRIC || !own_names[score.mt]);

    r->facts.scores_heating |= score.mt == MT_HEATING;
    if (score.mt == 0 || score.mt == MT_LOCAL_HEATING || is_other_photon_part ||
        r->options.in_groups)
        refuse(
            r, where,
            "a score is '%.40s', which is not supported; it may be: flux, current, total, scatter, "
            "absorption, fission, nu-fission, kappa-fission, and with continuous energy heating or "
            "a reaction",
            word);
    *name = keep_text(r, reaction_name(score.mt).text);
    if (score.mt == MT_TOTAL || score.mt == MT_ABSORPTION || score.mt == MT_FISSION)
        score.kind = score.mt == MT_TOTAL     ? SCORE_TOTAL
                     : score.mt == MT_FISSION ? SCORE_FISSION
                                              : SCORE_ABSORPTION;
    else if (score.mt != MT_ELASTIC && score.mt != MT_CAPTURE)
        score.slot = slot_of(r, score.mt);
    return score;
}
