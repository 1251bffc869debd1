#include "emit/indexed.h"

#include "loops/instructions.h"

static const Input *view_of(const Printer *printer, const Target *target)
{
    return find_input(printer->plan, INPUT_VIEW, target->access->array);
}

static const char *element_name(Printer *printer, const Target *target)
{
    return name_for(printer->names, target->access->array->name, "_element");
}

static const char *view_at(Printer *printer, const Statement *at)
{
    return print_plane_of(printer, at->target->access->array,
                          input_name(printer->names, printer->plan, view_of(printer, at->target)),
                          at->plane, BORDER_NUMBER);
}

void print_element_test(Printer *printer, const Statement *at)
{
    Arena *const arena = printer->arena;
    const Array *const array = at->target->access->array;
    const char *const view = view_at(printer, at);
    const char *const indices[RANK] = {print_expression(printer, at->value),
                                       print_expression(printer, at->last)};
    const char *const sizes[RANK] = {format(arena, "%s.rows", view),
                                     is_jagged(domain_of(array))
                                         ? format(arena, "c2d_length(%s, %s)", view, indices[ROWS])
                                         : format(arena, "%s.cols", view)};
    Text test = {.arena = arena};
    FOR_EACH_DIMENSION (d) {
        if (needs_test(at, d))
            text_add_item(&test, " &&" GAP,
                          format(arena, "c2d_is_inside%s(%s, %s)",
                                 tests_in_int32(at, d) ? "_i32" : "", indices[d], sizes[d]));
    }
    add_line(printer, "%s{",
             test.length ? format(arena, "if (" GROUP "%s" END_GROUP ") ", text_string(&test))
                         : "");
}

void print_element_search(Printer *printer, const Statement *at)
{
    Arena *const arena = printer->arena;
    const Array *const array = at->target->access->array;
    const Input *const input = view_of(printer, at->target);
    const char *const view = input_name(printer->names, printer->plan, input);
    const char *const arguments[] = {view_at(printer, at), print_expression(printer, at->value),
                                     print_expression(printer, at->last), NULL};
    if (input->bins)
        add_line(printer, "const int64_t %s = %s.find%s", element_name(printer, at->target), view,
                 print_list(arena, "(", arguments + !at->plane, ");"));
    else
        add_line(printer, "%s *const %s = %s%s", array->type->c_name,
                 element_name(printer, at->target),
                 need_accessor(printer->accessors, array, FIND_INSIDE),
                 print_list(arena, "(", arguments, ");"));
}

const char *print_fold(Arena *arena, Fold fold, const Type *type, const char *total,
                       const char *term)
{
    static const char *const symbols[FOLDS] = {
        [FOLD_SUM] = "+", [FOLD_PROD] = "*", [FOLD_AND] = "&", [FOLD_OR] = "|", [FOLD_XOR] = "^"};
    const bool may_overflow = type->class == CLASS_SIGNED && fold < FOLD_AND;
    if (symbols[fold] && !may_overflow)
        return format(arena, "%s %s %s", total, symbols[fold], term);
    return print_list(arena,
                      format(arena, "c2d_%s_%s(",
                             fold == FOLD_SUM    ? "add"
                             : fold == FOLD_PROD ? "mul"
                                                 : fold_names[fold],
                             type->suffix),
                      (const char *[]){total, term, NULL}, ")");
}

void print_update(Printer *printer, const Statement *store, const char *scalar)
{
    Arena *const arena = printer->arena;
    const Target *const target = store->target;
    const Array *const array = target->access->array;
    if (!target->combines) {
        add_line(printer, "%s = %s;", scalar, print_expression(printer, store->value));
        return;
    }
    const Type *const type = array->type;
    const char *const old =
        is_narrow_real(type) ? format(arena, "c2d_%s_to_f32(%s)", type->suffix, scalar) : scalar;
    const char *const folded =
        print_fold(arena, target->fold, promoted(type), old, print_operand(printer, store->value));
    add_line(printer, "%s = %s;", scalar,
             is_narrow_real(type)     ? format(arena, "c2d_f32_to_%s(%s)", type->suffix, folded)
             : type != promoted(type) ? format(arena, "C2D_LOW_BITS(%s, %s)", type->c_name, folded)
                                      : folded);
}

void print_indexed_store(Printer *printer, const Statement *store)
{
    Arena *const arena = printer->arena;
    const Target *const target = store->target;
    const Array *const array = target->access->array;
    const Input *const input = view_of(printer, target);
    const char *const element = element_name(printer, target);
    if (input->bins) {
        const char *const scalar =
            store->channel ? format(arena, "%s + %d", element, store->channel) : element;
        add_line(printer, "%s.update%s", input_name(printer->names, printer->plan, input),
                 print_list(arena, "(",
                            (const char *[]){scalar, print_expression(printer, store->value), NULL},
                            ");"));
        return;
    }
    if (has_totals(target)) {
        const char *const parts[] = {
            format(arena, "%s.totals", input_name(printer->names, printer->plan, input)),
            store->channel ? format(arena, "%s + %d", element, store->channel) : element,
            format(arena, "sizeof *%s", element), print_expression(printer, store->value), NULL};
        add_line(printer, "%s", print_list(arena, "c2d_add_to_total(", parts, ");"));
        return;
    }
    print_update(printer, store,
                 array->channels > 1 ? format(arena, "%s[%d]", element, store->channel)
                                     : format(arena, "*%s", element));
}
