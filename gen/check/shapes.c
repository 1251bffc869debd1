/* Shapes are gathered on the way up an expression, and tested where its domain is known: at a
 * store or a reduction. */
#include "check/checker.h"

const Shape shapeless = {0};

const char *describe_shape(Arena *arena, const char *name, Domain domain)
{
    return format(arena, "'%s' is %s%s", name, domain_text(arena, domain),
                  !is_rectangular(domain) ? " (jagged)" : "");
}

Domain domain_of_element(const Checker *checker, const Array *array, int64_t column)
{
    return (Domain){array->rows, column < 0 ? array->cols : checker->spec->one, array->planes};
}

Domain single_element(const Checker *checker)
{
    return (Domain){checker->spec->one, checker->spec->one, checker->spec->one};
}

bool check_domain(Checker *checker, Domain domain, Span span, const char *subject)
{
    FOR_EACH_DIMENSION (d) {
        const Size *const size = size_along(domain, d);
        const Size *const owner = size_along(domain, owner_of(d));
        if (!is_lengths(size) || size->owner == owner)
            continue;
        report(checker->diagnostics, span,
               "the %slengths '%s' are for %s %s, but %s ranges over %s", d == COLS ? "row " : "",
               size->text, size->owner->text, size_name(owner_of(d)), subject, owner->text);
        return false;
    }
    if (is_lengths(domain.planes) || (is_jagged(domain) && has_planes(domain))) {
        report(checker->diagnostics, span, "jagged rows cannot have planes, but %s ranges over %s",
               subject, domain_text(checker->arena, domain));
        advise(checker->diagnostics, "read the array with planes by three indices");
        return false;
    }
    return true;
}

Shape *copy_shape(Checker *checker, const Shape *shape)
{
    return memcpy(NEW(checker->arena, Shape), shape, sizeof *shape);
}

static Claim *keep_claim(Checker *checker, const Size *size, const char *subject, Span span)
{
    Claim *const claim = NEW(checker->arena, Claim);
    *claim = (Claim){size, subject, span, .call = checker->diagnostics->call};
    return claim;
}

Claim *new_claim(Checker *checker, const Array *array, Dimension dimension, Span span)
{
    const char *const subject = describe_shape(checker->arena, array->name, domain_of(array));
    return keep_claim(checker, size_in(array, dimension), subject, span);
}

const Shape *shape_of_domain(Checker *checker, Domain domain, const char *name, Span span)
{
    Shape *const shape = NEW(checker->arena, Shape);
    const char *const subject = describe_shape(checker->arena, name, domain);
    shape->has_array = true;
    FOR_EACH_AXIS (d) {
        if (!is_one(size_along(domain, d)))
            shape->extent[d] = keep_claim(checker, size_along(domain, d), subject, span);
    }
    return shape;
}

/* Whether any size that meets `a` meets `b` too. */
static bool implies(const Claim *a, const Claim *b)
{
    if (!b->room)
        return !a->room && a->size == b->size;
    return a->room ? is_tighter(a->room, b->room) : leaves_room(b->room, a->size);
}

void add_claim(Claims *claims, const Claim *claim)
{
    if (!claim || (claims->first && implies(claims->first, claim)) ||
        (claims->rival && implies(claims->rival, claim)))
        return;
    if (!claims->first || implies(claim, claims->first))
        claims->first = claim;
    else if (!claims->rival || implies(claim, claims->rival))
        claims->rival = claim;
}

/* With the calls that the claim was made in. */
static void report_claim(Checker *checker, const Claim *claim, const char *message)
{
    const CallSite *const call = checker->diagnostics->call;
    checker->diagnostics->call = claim->call;
    report(checker->diagnostics, claim->span, "%s", message);
    checker->diagnostics->call = call;
}

static void report_mismatch(Checker *checker, const Claim *claim, const char *other,
                            const Size *other_size, Dimension dimension)
{
    if (gives_way(checker, claim))
        return;
    report_claim(checker, claim, format(checker->arena, "%s, but %s", claim->subject, other));
    if (dimension == ROWS && (is_lengths(claim->size) || is_lengths(other_size)))
        advise(checker->diagnostics, "jagged planes mix with arrays of the same lengths, and with "
                                     "those that have 'rows: 1'; read any other by index");
    else if (is_lengths(claim->size) || is_lengths(other_size))
        advise(checker->diagnostics, "a jagged array mixes with arrays of the same row lengths, "
                                     "rows x 1 and 1 x 1; read any other by index");
    else
        advise(checker->diagnostics, "sizes must match by name or number, and only an input "
                                     "declared 1 broadcasts; read any other array by index");
}

static bool merge_claims(Claims *into, Claims from)
{
    const Claims before = *into;
    add_claim(into, from.first);
    add_claim(into, from.rival);
    return into->first != before.first || into->rival != before.rival;
}

const Shape *merge_shapes(Checker *checker, const Shape *a, const Shape *b)
{
    if (a == &shapeless || a == b)
        return b;
    if (b == &shapeless)
        return a;
    Shape merged = *a;
    bool has_changed = (b->has_array && !a->has_array) || b->open_locals & ~a->open_locals;
    merged.has_array |= b->has_array;
    merged.open_locals |= b->open_locals;
    if (b->loop && b->loop->is_open &&
        (!a->loop || !a->loop->is_open || b->loop->depth < a->loop->depth)) {
        merged.loop = b->loop;
        has_changed = true;
    }
    FOR_EACH_AXIS (d) {
        if (a->extent[d] && b->extent[d] && a->extent[d]->size != b->extent[d]->size) {
            if (!gives_way(checker, a->extent[d]))
                report_mismatch(checker, b->extent[d], a->extent[d]->subject, a->extent[d]->size,
                                d);
            return NULL;
        }
        merged.extent[d] = a->extent[d] ? a->extent[d] : b->extent[d];
        merged.index_use[d] = a->index_use[d] ? a->index_use[d] : b->index_use[d];
        has_changed |= merged.extent[d] != a->extent[d] || merged.index_use[d] != a->index_use[d];
        has_changed |= merge_claims(&merged.hints[d], b->hints[d]);
        has_changed |= merge_claims(&merged.limits[d], b->limits[d]);
        has_changed |= merge_claims(&merged.lone[d], b->lone[d]);
    }
    return has_changed ? copy_shape(checker, &merged) : a;
}

static bool check_limit(Checker *checker, const Claim *limit, Dimension dimension, const Size *size)
{
    if (!limit || (limit->room ? leaves_room(limit->room, size) : limit->size == size))
        return true;
    if (gives_way(checker, limit))
        return false;
    Arena *const arena = checker->arena;
    const char *const index = axis_name(dimension);
    if (limit->room) {
        const char *const reason = is_of_bare_axis(limit->room)
                                       ? format(arena, "but %s ranges over %s, not %s", index,
                                                size->text, limit->size->text)
                                       : lack_of_border(limit->unbordered);
        report_claim(
            checker, limit,
            format(arena, "this read may fall outside its array: %s, %s", limit->subject, reason));
        advise(checker->diagnostics, "give '%s' a border: clamp, wrap, mirror, reflect or a number",
               limit->unbordered->name);
    } else {
        report_claim(checker, limit,
                     format(arena, "%s, so its value has no %s that ranges over %s", limit->subject,
                            index, size->text));
        advise(checker->diagnostics, "leave %s out of it, or write 0", index);
    }
    return false;
}

bool check_fits(Checker *checker, const Shape *shape, Domain domain, const char *subject)
{
    FOR_EACH_AXIS (d) {
        const Size *const size = size_along(domain, d);
        if (shape->extent[d] && shape->extent[d]->size != size) {
            report_mismatch(checker, shape->extent[d], subject, size, d);
            return false;
        }
    }
    FOR_EACH_AXIS (d) {
        if (!check_limit(checker, shape->limits[d].first, d, size_along(domain, d)) ||
            !check_limit(checker, shape->limits[d].rival, d, size_along(domain, d)))
            return false;
    }
    note_open_locals(checker, shape, domain);
    return true;
}
