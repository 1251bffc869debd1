// Sums, minima and maxima over a rectangular window, for a place whose packs lie one above the
// other. Neighbouring elements' windows overlap, so their terms and their rows' results are shared.
#ifndef C2D_THREAD_WINDOW_CUH
#define C2D_THREAD_WINDOW_CUH

#include "cuda2d/thread/device.cuh"

template <class T, int Count> struct c2d_line {
    T values[Count];
};

// Element e of the result folds term(e + k) for k from `first` to `last`.
template <int Count, bool KeepsOrder, class T, class Fold, class Term>
C2D_DEVICE c2d_line<T, Count> c2d_fold_line(int first, int last, const T &start, const Fold &fold,
                                            const Term &term)
{
    c2d_line<T, Count> results;
    T *const of = results.values;
    if (KeepsOrder || last - first + 1 < Count) {
        C2D_UNROLL
        for (int e = 0; e < Count; e++)
            of[e] = start;
        C2D_DO_NOT_UNROLL
        for (int k = first; k < last + Count; k++) {
            const T next = term(k);
            C2D_UNROLL
            for (int e = 0; e < Count; e++)
                if (k - e >= first && k - e <= last)
                    of[e] = fold(of[e], next);
        }
        return results;
    }
    // All have the middle terms. To those, each adds some from before, and some from after.
    of[Count - 1] = start;
    C2D_UNROLL_BY(sizeof(T) <= 8 ? 4 : 1)
    for (int k = first + Count - 1; k <= last; k++)
        of[Count - 1] = fold(of[Count - 1], term(k));
    C2D_UNROLL
    for (int e = Count - 2; e >= 0; e--)
        of[e] = fold(of[e + 1], term(first + e));
    T after = start;
    C2D_UNROLL
    for (int e = 1; e < Count; e++) {
        after = fold(after, term(last + e));
        of[e] = fold(of[e], after);
    }
    return results;
}

// `term(nth, down, right)` must be the same for every element that it puts at one [i][j]. With
// `KeepsOrder`, each row is folded from left to right, and the rows from the top down.
template <bool KeepsOrder, class Place, class T, class Fold, class Term>
C2D_DEVICE void c2d_fold_window(const Place &, T (&results)[Place::size], int64_t top,
                                int64_t bottom, int64_t left, int64_t right, T start,
                                const Fold &fold, const Term &term)
{
    using Row = c2d_line<T, Place::width>;
    const auto fold_rows = [&](Row a, const Row &b) {
        C2D_UNROLL
        for (int e = 0; e < Place::width; e++)
            a.values[e] = fold(a.values[e], b.values[e]);
        return a;
    };
    // A loop that never runs may end anywhere before its start, even beyond an int.
    const int last_row = (int)c2d_max_i64(bottom, top - 1);
    const int last_col = (int)c2d_max_i64(right, left - 1);
    const auto row_at = [&](int down) {
        return c2d_fold_line<Place::width, KeepsOrder>((int)left, last_col, start, fold,
                                                       [&](int k) { return (T)term(0, down, k); });
    };
    Row nothing;
    C2D_UNROLL
    for (T &value : nothing.values)
        value = start;
    const auto rows =
        c2d_fold_line<Place::packs, KeepsOrder>((int)top, last_row, nothing, fold_rows, row_at);
    C2D_UNROLL
    for (int e = 0; e < Place::size; e++)
        results[e] = rows.values[e / Place::width].values[e % Place::width];
}

#endif
