// Sums, minima and maxima over a rectangular window, for a place whose packs lie one above the
// other. Neighbouring elements' windows overlap, so their terms and their rows' results are shared.
#ifndef C2D_THREAD_WINDOW_CUH
#define C2D_THREAD_WINDOW_CUH

#include "cuda2d/thread/device.cuh"

template <class T, int Count> struct c2d_folded_line {
    T values[Count];
};

// The line of each(0), each(1) and so on.
template <int Count, class Each> C2D_DEVICE auto c2d_line_of(const Each &each)
{
    c2d_folded_line<decltype(each(0)), Count> line;
    C2D_UNROLL
    for (int e = 0; e < Count; e++)
        line.values[e] = each(e);
    return line;
}

// Two lines, folded element by element.
template <class Fold> struct c2d_fold_of_lines {
    const Fold &fold;

    template <class T, int Count>
    C2D_DEVICE auto operator()(const c2d_folded_line<T, Count> &a,
                               const c2d_folded_line<T, Count> &b) const
    {
        return c2d_line_of<Count>([&](int e) { return (T)fold(a.values[e], b.values[e]); });
    }
};

// Element e of the result folds term(e + k) for k from `first` to `last`. `terms(k)` gives the
// `Batch` terms from k on, which may cost less than each by itself. If it `Staggers`, lanes that
// are `Count` apart in shared memory take the terms in different orders, and so meet in no bank.
template <int Count, int Batch, bool KeepsOrder, bool Staggers = false, class T, class Fold,
          class Term, class Terms>
C2D_DEVICE c2d_folded_line<T, Count> c2d_fold_line(int first, int last, const T &start,
                                                   const Fold &fold, const Term &term,
                                                   const Terms &terms)
{
    c2d_folded_line<T, Count> results = c2d_line_of<Count>([&](int) { return start; });
    T *const of = results.values;
    if (KeepsOrder || last - first + 1 < Count - 1) {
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
    int middle = first + Count - 1;
    if constexpr (Staggers && Count > 1) {
        const int ahead = (int)(threadIdx.x % C2D_WARP) * Count / C2D_WARP;
        C2D_DO_NOT_UNROLL
        for (; middle + Count - 1 <= last; middle += Count) {
            C2D_UNROLL
            for (int k = 0; k < Count; k++)
                of[Count - 1] = fold(of[Count - 1], term(middle + (k ^ ahead)));
        }
    }
    C2D_UNROLL_BY(sizeof(T) <= 8 && !Staggers ? 4 : 1)
    for (; middle <= last; middle++)
        of[Count - 1] = fold(of[Count - 1], term(middle));
    static_assert((Count - 1) % Batch == 0);
    C2D_UNROLL
    for (int from = Count - 1 - Batch; from >= 0; from -= Batch) {
        const auto before = terms(first + from);
        C2D_UNROLL
        for (int k = Batch - 1; k >= 0; k--)
            of[from + k] = fold(of[from + k + 1], before.values[k]);
    }
    T so_far = start;
    C2D_UNROLL
    for (int from = 1; from < Count; from += Batch) {
        const auto after = terms(last + from);
        C2D_UNROLL
        for (int k = 0; k < Batch; k++) {
            so_far = fold(so_far, after.values[k]);
            of[from + k] = fold(of[from + k], so_far);
        }
    }
    return results;
}

// The folds along `Rows` rows from `top` on, for each of a pack's columns. The rows share one loop.
template <int Rows, int Width, bool KeepsOrder, bool Staggers = false, class T, class Fold,
          class Term>
C2D_DEVICE auto c2d_fold_across(int top, int left, int right, T start, const Fold &fold,
                                const Term &term)
{
    const auto column = [&](int k) {
        return c2d_line_of<Rows>([&](int row) { return (T)term(0, top + row, k); });
    };
    const auto columns = [&](int k) {
        return c2d_line_of<Width - (Width > 1)>([&](int e) { return column(k + e); });
    };
    const auto folded = c2d_fold_line<Width, Width - (Width > 1), KeepsOrder, Staggers>(
        left, right, c2d_line_of<Rows>([&](int) { return start; }), c2d_fold_of_lines<Fold>{fold},
        column, columns);
    return c2d_line_of<Rows>([&](int row) {
        return c2d_line_of<Width>([&](int e) { return folded.values[e].values[row]; });
    });
}

// `term(nth, down, right)` must be the same for every element that it puts at one [i][j]. With
// `KeepsOrder`, each row is folded from left to right, and the rows from the top down.
template <bool KeepsOrder, class Place, class T, class Fold, class Term>
C2D_DEVICE void c2d_fold_window(const Place &, T (&results)[Place::size], int64_t top,
                                int64_t bottom, int64_t left, int64_t right, T start,
                                const Fold &fold, const Term &term)
{
    constexpr int height = Place::packs, width = Place::width;
    // The rows that are folded together, as far as the registers go.
    constexpr int batch = height == 1 ? 1 : width > 4 && height % 2 ? height / 2 : height - 1;
    // A loop that never runs may end anywhere before its start, even beyond an int.
    const int last_row = (int)c2d_max_i64(bottom, top - 1);
    const int last_col = (int)c2d_max_i64(right, left - 1);
    const auto row = [&](int down) {
        return c2d_fold_across<1, width, KeepsOrder>(down, (int)left, last_col, start, fold, term)
            .values[0];
    };
    const auto rows = [&](int down) {
        return c2d_fold_across<batch, width, KeepsOrder>(down, (int)left, last_col, start, fold,
                                                         term);
    };
    const auto folded = c2d_fold_line<height, batch, KeepsOrder>(
        (int)top, last_row, c2d_line_of<width>([&](int) { return start; }),
        c2d_fold_of_lines<Fold>{fold}, row, rows);
    C2D_UNROLL
    for (int e = 0; e < Place::size; e++)
        results[e] = folded.values[e / width].values[e % width];
}

enum c2d_way { C2D_DOWN, C2D_ACROSS };

// The same for one loop, whose counter is added to i or j, or with a `Direction` of -1 subtracted.
template <c2d_way Way, int Direction, class Place, class T, class Fold, class Term>
C2D_DEVICE void c2d_fold_window(const Place &, T (&results)[Place::size], int64_t first,
                                int64_t last, T start, const Fold &fold, const Term &term)
{
    constexpr int height = Place::packs, width = Place::width, batch = height - (height > 1);
    last = c2d_max_i64(last, first - 1);
    const int low = (int)(Direction > 0 ? first : -last),
              high = (int)(Direction > 0 ? last : -first);
    const auto row = [&](int down) {
        return c2d_line_of<width>([&](int e) { return (T)term(e, Direction * down); });
    };
    const auto folded = [&] {
        if constexpr (Way == C2D_ACROSS)
            return c2d_fold_across<height, width, /*keeps_order=*/false, /*staggers=*/true>(
                0, low, high, start, fold,
                [&](int, int down, int right) { return term(down * width, Direction * right); });
        else
            return c2d_fold_line<height, batch, /*keeps_order=*/false>(
                low, high, c2d_line_of<width>([&](int) { return start; }),
                c2d_fold_of_lines<Fold>{fold}, row,
                [&](int down) { return c2d_line_of<batch>([&](int k) { return row(down + k); }); });
    }();
    C2D_UNROLL
    for (int e = 0; e < Place::size; e++)
        results[e] = folded.values[e / width].values[e % width];
}

#endif
