// Runs ops in place on regions of cv::Mat images, and compares the results with OpenCV's own.
// The spec is filters.yaml. A cv::cuda::GpuMat is viewed in the same way.
#include <cstdio>
#include <cuda2d.hpp>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "filters.h"

static cv::Mat noise(int type)
{
    cv::Mat image(480, 641, type);
    cv::randu(image, 0, 256);
    return image;
}

// Whole images are compared, so the pixels around the region count too.
static bool report(const char *name, const cv::Mat &ours, const cv::Mat &theirs)
{
    const bool is_same = cv::norm(ours, theirs, cv::NORM_INF) == 0;
    printf("%s: %s\n", name, is_same ? "the same as OpenCV" : "DIFFERENT from OpenCV");
    return is_same;
}

static bool results_agree()
{
    const cv::Rect region(13, 7, 333, 201);
    const cv::Mat a = noise(CV_8UC3)(region);
    const cv::Mat b = noise(CV_8UC3)(region + cv::Point(5, 30));
    const cv::Mat ours = noise(CV_8UC3);
    const cv::Mat our_slopes = noise(CV_16SC3);
    const cv::Mat theirs = ours.clone();
    const cv::Mat their_slopes = our_slopes.clone();

    filters_arrays m = {};
    m.a = c2d::view(a);
    m.b = c2d::view(b);
    m.out = c2d::view(ours(region));
    m.dx = c2d::view(our_slopes(region));

    c2d::check(filters_add(&m, nullptr));
    cv::add(a, b, theirs(region));
    bool all_same = report("add", ours, theirs);

    c2d::check(filters_absdiff(&m, nullptr));
    cv::absdiff(a, b, theirs(region));
    all_same &= report("absdiff", ours, theirs);

    // A border applies at the view's edge, which OpenCV calls isolated.
    c2d::check(filters_sobel(&m, nullptr));
    cv::Sobel(a, their_slopes(region), CV_16S, 1, 0, 3, 1, 0,
              cv::BORDER_REFLECT_101 | cv::BORDER_ISOLATED);
    all_same &= report("Sobel", our_slopes, their_slopes);
    return all_same;
}

int main()
{
    try {
        return results_agree() ? 0 : 1;
    } catch (const std::exception &error) {
        fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
