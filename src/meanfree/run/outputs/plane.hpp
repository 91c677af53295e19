// What the `image` outputs of all solvers share.
#pragma once

#include "meanfree/domain/space.hpp"
#include "meanfree/io/picture.hpp"
#include "meanfree/run/outputs/field_names.hpp"

namespace meanfree {

/// An image's `plane`.
struct Plane {
  Plane(const Value& table, const Space& space);

  /// The space's axis that runs across the picture, or for 1 up it.
  int axis(int of_picture) const { return of_picture < normal ? of_picture : of_picture + 1; }

  /// With no values yet. The space may have moved from where it started, and the plane with it.
  FieldPicture picture(const Frame& frame, const FieldName& field, const Space& space,
                       std::string_view unit = "m") const;

  /// Of the cells that a picture shows, in cells from the corner of the space at the start.
  std::vector<Point> centers(const FieldPicture& picture, const Space& space) const;

  int normal = 2;
  double position = 0;

 private:
  double first_lower_ = 0;
};

/// Of vectors whose components stand together. Scalars stay as they are.
std::vector<double> sizes_of_vectors(std::vector<double> values, Index components);

/// Sets the colour bar. A field with both signs is centred on zero, and its few strongest cells, which lie on
/// walls and in corners, are let off the scale so that the rest shows.
void choose_scale(FieldPicture& picture);

}  // namespace meanfree
