#include "meanfree/io/picture.hpp"

#include <cairo.h>
#include <fmt/format.h>

#include <numbers>
#include <span>

#include "meanfree/base/error.hpp"

namespace meanfree {
namespace {

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

Surface make_surface(double width, double height) {
  return {cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(width), static_cast<int>(height)),
          cairo_surface_destroy};
}

/// 0xRRGGBB for a share of the colour bar. Lightness rises evenly, from one end or towards the middle.
std::uint32_t colour(double share, bool diverging) {
  static constexpr std::array<Point, 7> rising = {
      {{40, 11, 84}, {62, 62, 136}, {46, 107, 142}, {33, 148, 140}, {62, 187, 115}, {157, 216, 60}, {252, 234, 60}}};
  static constexpr std::array<Point, 7> signed_scale = {
      {{18, 52, 110}, {52, 120, 186}, {150, 196, 224}, {250, 250, 250}, {242, 170, 138}, {200, 72, 60}, {112, 10, 34}}};
  if (std::isnan(share)) return 0x808080;
  if (share == FieldPicture::empty) return 0xffffff;
  const auto& anchors = diverging ? signed_scale : rising;
  const double position = std::clamp(share, 0.0, 1.0) * 6;
  const int below = std::min(static_cast<int>(position), 5);
  return packed_colour(anchors[below] + (position - below) * (anchors[below + 1] - anchors[below]));
}

/// Calls `visit(share, label)` for up to `most` round values between the two ends.
template <class Visit>
void for_each_tick(double lower, double upper, double most, const Visit& visit) {
  const double rough = (upper - lower) / std::max(most, 1.0);
  const double power = std::pow(10.0, std::floor(std::log10(rough)));
  const double step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
  const double first = std::ceil(lower / step - 1e-9);
  for (int i = 0; i <= most + 1 && (first + i) * step <= upper + 1e-9 * step; ++i) {
    const double value = (first + i) * step + 0.0;
    visit((value - lower) / (upper - lower), fmt::format("{:.6g}", value));
  }
}

struct Rectangle {
  double left;
  double top;
  double width;
  double height;

  double right() const { return left + width; }
  double bottom() const { return top + height; }
};

class Canvas {
 public:
  Canvas(double width, double height)
      : surface_(make_surface(width, height)), pen_(cairo_create(surface_.get()), cairo_destroy) {
    cairo_set_source_rgb(pen(), 1, 1, 1);
    cairo_paint(pen());
    cairo_set_source_rgb(pen(), 0.1, 0.1, 0.1);
    cairo_set_line_width(pen(), 1);
    cairo_select_font_face(pen(), "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(pen(), 14);
  }

  /// `align` is the share of the text's width that lies before (x, y).
  void text(const std::string& words, double x, double y, double align, bool upwards = false) {
    cairo_text_extents_t extents;
    cairo_text_extents(pen(), words.c_str(), &extents);
    cairo_save(pen());
    cairo_translate(pen(), x, y);
    if (upwards) cairo_rotate(pen(), -std::numbers::pi / 2);
    cairo_move_to(pen(), -align * extents.x_advance, 5);
    cairo_show_text(pen(), words.c_str());
    cairo_restore(pen());
  }

  void line(double x, double y, double across, double down) {
    cairo_move_to(pen(), std::floor(x) + 0.5, std::floor(y) + 0.5);
    cairo_rel_line_to(pen(), across, down);
    cairo_stroke(pen());
  }

  /// Fills and frames `area` with `colour_at(x, y)`, each a share from the lower left corner.
  template <class ColourAt>
  void paint(const Rectangle& area, const ColourAt& colour_at, bool has_frame = true) {
    cairo_surface_flush(surface_.get());
    unsigned char* pixels = cairo_image_surface_get_data(surface_.get());
    const Index stride = cairo_image_surface_get_stride(surface_.get());
    for (int j = 0; j < area.height; ++j) {
      auto* row =
          reinterpret_cast<std::uint32_t*>(pixels + std::lround(area.top + j) * stride) + std::lround(area.left);
      for (int i = 0; i < area.width; ++i) row[i] = colour_at((i + 0.5) / area.width, 1 - (j + 0.5) / area.height);
    }
    cairo_surface_mark_dirty(surface_.get());
    if (!has_frame) return;
    cairo_rectangle(pen(), area.left - 0.5, area.top - 0.5, area.width + 1, area.height + 1);
    cairo_stroke(pen());
  }

  /// Light with a dark rim, which shows on any colour.
  void dot(double x, double y, double radius, int kind) {
    static constexpr std::array<Point, 4> colours = {{{1, 1, 1}, {1, 0.35, 0.25}, {1, 0.6, 0.9}, {0.4, 0.9, 1}}};
    const Point& own = colours[kind % colours.size()];
    cairo_save(pen());
    cairo_new_path(pen());
    cairo_arc(pen(), x, y, radius, 0, 2 * std::numbers::pi);
    if (radius > 1) cairo_stroke_preserve(pen());
    cairo_set_source_rgb(pen(), own[0], own[1], own[2]);
    cairo_fill(pen());
    cairo_restore(pen());
  }

  std::string png() const {
    std::string bytes;
    const auto collect = [](void* to, const unsigned char* data, unsigned size) {
      static_cast<std::string*>(to)->append(reinterpret_cast<const char*>(data), size);
      return CAIRO_STATUS_SUCCESS;
    };
    const cairo_status_t status = cairo_surface_write_to_png_stream(surface_.get(), collect, &bytes);
    if (status != CAIRO_STATUS_SUCCESS) {
      throw RunError(fmt::format("a picture cannot be drawn: {}", cairo_status_to_string(status)));
    }
    return bytes;
  }

 private:
  cairo_t* pen() const { return pen_.get(); }

  Surface surface_;
  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> pen_;
};

void draw_axes(Canvas& canvas, const Rectangle& plot, const std::string& title, const PictureAxis& across,
               const PictureAxis& up) {
  canvas.text(title, plot.left, 22, 0);
  for_each_tick(across.lower, across.upper, plot.width / 80, [&](double share, const std::string& label) {
    canvas.line(plot.left + share * (plot.width - 1), plot.bottom(), 0, 5);
    canvas.text(label, plot.left + share * plot.width, plot.bottom() + 17, 0.5);
  });
  for_each_tick(up.lower, up.upper, plot.height / 36, [&](double share, const std::string& label) {
    canvas.line(plot.left - 1, plot.bottom() - 1 - share * (plot.height - 1), -5, 0);
    canvas.text(label, plot.left - 9, plot.bottom() - share * plot.height, 1);
  });
  canvas.text(across.label, plot.left + plot.width / 2, plot.bottom() + 42, 0.5);
  canvas.text(up.label, 16, plot.top + plot.height / 2, 0.5, true);
}

/// A square cell gets a whole number of pixels, unless there are too many cells.
Rectangle plot_of(const FieldPicture& picture) {
  if (const double ratio = picture.height_to_width; ratio > 0) {
    const double width = std::round(std::min(1100.0, 720 / ratio));
    return {100, 44, width, std::round(ratio * width)};
  }
  const auto columns = static_cast<double>(picture.axes[0].cells);
  const auto rows = static_cast<double>(picture.axes[1].cells);
  const double room = std::min(1200 / columns, 800 / rows);
  const double zoom = room >= 1 ? std::floor(room) : std::min(1.0, 2 * room);
  return {100, 44, std::max(std::round(zoom * columns), 24.0), std::max(std::round(zoom * rows), 24.0)};
}

}  // namespace

std::array<std::vector<Index>, 2> shown_cells(const FieldPicture& picture) {
  const Rectangle plot = plot_of(picture);
  std::array<std::vector<Index>, 2> shown;
  for (int i = 0; i < 2; ++i) {
    const Index cells = picture.axes[i].cells;
    const Index count = std::min<Index>(cells, std::llround(i == 0 ? plot.width : plot.height));
    for (Index k = 0; k < count; ++k) shown[i].push_back((2 * k + 1) * cells / (2 * count));
  }
  return shown;
}

FieldPicture::Dot dot_at(const FieldPicture& picture, double across, double up, int kind) {
  const Rectangle plot = plot_of(picture);
  const auto pixel = [](double position, const PictureAxis& axis, double pixels) {
    return static_cast<int>(std::clamp((position - axis.lower) / (axis.upper - axis.lower) * pixels, 0.0, pixels - 1));
  };
  return {kind, pixel(across, picture.axes[0], plot.width), pixel(up, picture.axes[1], plot.height)};
}

void write_png(const FieldPicture& picture, const Path& path) {
  const std::array<std::vector<Index>, 2> shown = shown_cells(picture);
  const auto columns = static_cast<double>(shown[0].size());
  const auto rows = static_cast<double>(shown[1].size());
  const Rectangle plot = plot_of(picture);
  const double bar_height = std::max(plot.height, 160.0);
  const Rectangle bar{plot.right() + 24, plot.top, 18, bar_height};
  Canvas canvas(std::max(bar.right() + 120, 520.0), bar.bottom() + (picture.kinds.empty() ? 60 : 84));

  canvas.paint(plot, [&](double x, double y) {
    const double value =
        picture.values[static_cast<Index>(x * columns) + std::ssize(shown[0]) * static_cast<Index>(y * rows)];
    return colour((value - picture.lowest) / (picture.highest - picture.lowest), picture.diverging);
  });
  // Together, the dots cover a small part of the field.
  const double radius =
      std::clamp(std::sqrt(0.02 * plot.width * plot.height / static_cast<double>(picture.dots.size() + 1)), 0.6, 2.0);
  for (const auto [kind, x, y] : picture.dots) canvas.dot(plot.left + x + 0.5, plot.bottom() - y - 0.5, radius, kind);
  for (int kind = 0; kind < std::min<Index>(std::ssize(picture.kinds), 4); ++kind) {
    canvas.dot(plot.left + 105 * kind + 4, bar.bottom() + 68, 4, kind);
    canvas.text(fmt::format("{:.11}", picture.kinds[kind]), plot.left + 105 * kind + 14, bar.bottom() + 68, 0);
  }
  canvas.paint(bar, [&](double /*x*/, double y) { return colour(y, picture.diverging); });

  draw_axes(canvas, plot, picture.title, picture.axes[0], picture.axes[1]);
  for_each_tick(picture.lowest, picture.highest, std::max(bar.height / 36, 7.0),
                [&](double share, const std::string& label) {
                  canvas.line(bar.right(), bar.bottom() - 1 - share * (bar.height - 1), 5, 0);
                  canvas.text(label, bar.right() + 9, bar.bottom() - share * bar.height, 0);
                });
  canvas.text(picture.value_label, bar.right() + 100, bar.top + bar.height / 2, 0.5, true);
  write_file(path, canvas.png());
}

std::string png_of(const ColourPicture& picture) {
  constexpr std::size_t most_named = 8;
  const Rectangle area{20, 44, static_cast<double>(picture.width), static_cast<double>(picture.height)};
  const std::size_t named = std::min(picture.legend.size(), most_named);
  Canvas canvas(std::max(area.right() + 190, 640.0),
                std::max(area.bottom(), area.top + 24 * static_cast<double>(named)) + 20);
  canvas.text(picture.title, area.left, 22, 0);
  canvas.paint(
      area,
      [&](double x, double y) {
        return picture.pixels[static_cast<Index>(x * area.width) + picture.width * static_cast<Index>(y * area.height)];
      },
      false);
  for (std::size_t i = 0; i < named; ++i) {
    const Rectangle patch{area.right() + 16, area.top + 24 * static_cast<double>(i), 14, 14};
    canvas.paint(patch, [&](double /*x*/, double /*y*/) { return picture.legend[i].second; });
    canvas.text(fmt::format("{:.18}", picture.legend[i].first), patch.right() + 8, patch.top + 7, 0);
  }
  return canvas.png();
}

void write_png(const BarPicture& picture, const Path& path) {
  const Rectangle plot{100, 44, 800, 480};
  Canvas canvas(plot.right() + 50, plot.bottom() + 60);
  PictureAxis up = picture.up;
  up.upper += 0.05 * (up.upper - up.lower);
  // A column of pixels shows the highest of its bars.
  const auto count = std::ssize(picture.values);
  const auto columns = static_cast<Index>(plot.width);
  std::vector<double> heights;
  for (Index i = 0; i < columns; ++i) {
    const auto first = picture.values.begin() + i * count / columns;
    heights.push_back(
        *std::max_element(first, std::max(first + 1, picture.values.begin() + (i + 1) * count / columns)));
  }
  canvas.paint(plot, [&](double x, double y) {
    return std::lerp(up.lower, up.upper, y) < heights[static_cast<Index>(x * plot.width)] ? colour(0.35, false)
                                                                                          : 0xffffff;
  });
  draw_axes(canvas, plot, picture.title, picture.across, up);
  write_file(path, canvas.png());
}

}  // namespace meanfree
