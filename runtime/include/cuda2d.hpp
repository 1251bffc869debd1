// cuda2d for C++17: owners, exceptions, and views of containers and of OpenCV's matrices.
// docs/cpp.md is the manual.
#ifndef C2D_CUDA2D_HPP
#define C2D_CUDA2D_HPP

#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "cuda2d.h"

namespace c2d {

class error : public std::runtime_error {
public:
    error(c2d_status status, const std::string &message) : runtime_error(message), status_(status)
    {
    }
    c2d_status status() const noexcept { return status_; }

private:
    c2d_status status_;
};

inline void check(c2d_status status)
{
    if (status != C2D_OK)
        throw error(status, c2d_last_error());
}

// The element type of T: a number, or an array of up to four numbers for as many channels.
template <class T> constexpr c2d_type type_of()
{
    using Plain = std::remove_cv_t<T>;
    if constexpr (std::is_same_v<Plain, bool>) {
        return C2D_BOOL;
    } else if constexpr (std::is_integral_v<Plain>) {
        constexpr int doublings = (sizeof(T) > 1) + (sizeof(T) > 2) + (sizeof(T) > 4);
        return static_cast<c2d_type>((std::is_signed_v<Plain> ? C2D_INT8 : C2D_UINT8) + doublings);
    } else if constexpr (std::is_same_v<Plain, float> || std::is_same_v<Plain, double>) {
        return sizeof(T) == 4 ? C2D_FLOAT32 : C2D_FLOAT64;
    } else {
        using Scalar = std::remove_reference_t<decltype(*std::data(std::declval<T &>()))>;
        constexpr int channels = sizeof(T) / sizeof(Scalar);
        static_assert(std::is_arithmetic_v<Scalar> && std::is_trivially_copyable_v<T> &&
                          channels <= 4,
                      "an element is a number, or an array of up to four");
        return C2D_CHANNELS(type_of<Scalar>(), channels);
    }
}

// ---- Owners, which can be moved and not copied ----

// A spec's arrays: c2d::arrays m(blend_create, blend_destroy, {rows, cols});
template <class Arrays> class arrays : public Arrays {
public:
    template <class Dims>
    arrays(c2d_status (*create)(Arrays *, const Dims *, c2d_device), void (*destroy)(Arrays *),
           const std::common_type_t<Dims> &dims = {}, c2d_device device = C2D_AUTO)
        : Arrays{}, c2d_destroy_(destroy)
    {
        check(create(this, &dims, device));
    }
    arrays(arrays &&other) noexcept
        : Arrays(std::exchange<Arrays>(other, {})), c2d_destroy_(other.c2d_destroy_)
    {
    }
    arrays &operator=(arrays &&other) noexcept
    {
        arrays taken(std::move(other));
        std::swap<Arrays>(*this, taken);
        return *this;
    }
    ~arrays() { c2d_destroy_(this); }

private:
    void (*c2d_destroy_)(Arrays *); // no array's name has that prefix
};

// A row structure. It must outlive its arrays.
class offsets {
public:
    // From a container of integers.
    template <class Entries>
    static offsets from_lengths(const Entries &lengths, c2d_device device = C2D_AUTO,
                                c2d_stream stream = nullptr)
    {
        c2d_offsets *made = nullptr;
        check(c2d_offsets_from_lengths(&made, std::data(lengths), type_in(lengths),
                                       static_cast<int64_t>(std::size(lengths)), device, stream));
        return offsets(made);
    }
    template <class Entries>
    static offsets from_csr(const Entries &starts, c2d_device device = C2D_AUTO,
                            c2d_stream stream = nullptr)
    {
        c2d_offsets *made = nullptr;
        check(c2d_offsets_from_csr(&made, std::data(starts), type_in(starts),
                                   static_cast<int64_t>(std::size(starts)) - 1, device, stream));
        return offsets(made);
    }
    static offsets reserve(int64_t most_rows, int64_t most_values, c2d_device device = C2D_AUTO)
    {
        c2d_offsets *made = nullptr;
        check(c2d_offsets_reserve(&made, most_rows, most_values, device));
        return offsets(made);
    }

    operator c2d_offsets *() const &noexcept { return structure_.get(); }
    operator c2d_offsets *() const && = delete;

private:
    explicit offsets(c2d_offsets *made) : structure_(made, c2d_offsets_free) {}
    template <class Entries> static c2d_type type_in(const Entries &entries)
    {
        return type_of<std::remove_pointer_t<decltype(std::data(entries))>>();
    }
    std::unique_ptr<c2d_offsets, c2d_status (*)(c2d_offsets *)> structure_;
};

// One zeroed array. It converts to its view.
class array {
public:
    array() = default;
    array(c2d_type type, int64_t rows, int64_t cols, c2d_device device = C2D_AUTO,
          c2d_layout layout = C2D_PITCHED)
    {
        check(c2d_alloc(&view_, type, rows, cols, layout, device));
    }
    array(c2d_type type, const c2d_offsets *structure)
    {
        check(c2d_alloc_jagged(&view_, type, structure));
    }
    // Takes over what any c2d_alloc* call has given.
    explicit array(c2d_array allocated) noexcept : view_(allocated) {}
    array(array &&other) noexcept : view_(std::exchange(other.view_, {})) {}
    array &operator=(array &&other) noexcept
    {
        array taken(std::move(other));
        std::swap(view_, taken.view_);
        return *this;
    }
    ~array() { c2d_free(&view_); }

    operator c2d_array() const &noexcept { return view_; }
    operator c2d_array() const && = delete; // the view would outlive its memory
    const c2d_array *operator->() const noexcept { return &view_; }

private:
    c2d_array view_{};
};

// ---- Views, which own nothing ----

// A vector, a span or any other contiguous container, as dense rows. That of a constant one is
// read-only.
template <class Elements>
c2d_array view(Elements &&elements, int64_t rows, int64_t cols, c2d_device device = C2D_CPU)
{
    // A container's elements are constant when it is. Those that a span points to are not.
    using Plain = std::remove_cv_t<std::remove_reference_t<Elements>>;
    static_assert(std::is_reference_v<Elements> ||
                      std::is_same_v<decltype(std::data(std::declval<Plain &>())),
                                     decltype(std::data(std::declval<const Plain &>()))>,
                  "a view would outlive this temporary container: keep that in a variable");
    const auto count = static_cast<int64_t>(std::size(elements));
    if (rows < 0 || cols < 0 || (cols ? count % cols != 0 || count / cols != rows : count != 0))
        throw error(C2D_ERROR_SHAPE, "c2d::view: " + std::to_string(count) + " elements are not " +
                                         std::to_string(rows) + " x " + std::to_string(cols));
    using Element = std::remove_pointer_t<decltype(std::data(elements))>;
    c2d_array wrapped = c2d_wrap(std::data(elements), type_of<Element>(), rows, cols, 0, device);
    if constexpr (std::is_const_v<Element>)
        wrapped.flags = C2D_READ_ONLY;
    return wrapped;
}

namespace detail {
template <class Matrix> c2d_array view_of_matrix(const Matrix &matrix, c2d_device device)
{
    constexpr c2d_type by_depth[] = {C2D_UINT8, C2D_INT8,    C2D_UINT16,  C2D_INT16,
                                     C2D_INT32, C2D_FLOAT32, C2D_FLOAT64, C2D_FLOAT16};
    if (matrix.rows < 0 || matrix.channels() > 4 ||
        matrix.depth() >= static_cast<int>(std::size(by_depth)))
        throw error(C2D_ERROR_ARGUMENT, "c2d::view: a matrix needs two dimensions, up to four "
                                        "channels, and a depth of OpenCV 4");
    return c2d_wrap(matrix.data, C2D_CHANNELS(by_depth[matrix.depth()], matrix.channels()),
                    matrix.rows, matrix.cols, matrix.step, device);
}

// How many matrices share this one's memory, or 0 if that is somebody else's.
template <class Mat> auto owners_of(const Mat &mat, int) -> decltype(int(mat.u->refcount))
{
    return mat.u ? mat.u->refcount : 0;
}
template <class GpuMat> auto owners_of(const GpuMat &mat, int) -> decltype(int(*mat.refcount))
{
    return mat.refcount ? *mat.refcount : 0;
}
template <class Matrix> int owners_of(const Matrix &, long) { return 0; }

// A temporary matrix is fine if it is a region of one that lasts.
template <class Matrix> void check_lasts(const std::remove_reference_t<Matrix> &matrix)
{
    if (!std::is_reference_v<Matrix> && owners_of(matrix, 0) == 1)
        throw error(C2D_ERROR_ARGUMENT, "c2d::view: a view would outlive this temporary matrix: "
                                        "keep that in a variable");
}
} // namespace detail

// A cv::Mat, which is known by its members, so that this header needs none of OpenCV's.
template <class Mat> auto view(Mat &&mat) -> decltype(mat.dims, c2d_array())
{
    detail::check_lasts<Mat>(mat);
    return detail::view_of_matrix(mat, C2D_CPU);
}

// A cv::cuda::GpuMat.
template <class GpuMat> auto view(GpuMat &&mat) -> decltype(mat.cudaPtr(), c2d_array())
{
    detail::check_lasts<GpuMat>(mat);
    return detail::view_of_matrix(mat, C2D_CUDA);
}

} // namespace c2d

#endif
