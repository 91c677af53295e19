#include "meanfree/fluid/tracers/obstacles.hpp"

namespace meanfree::fluid {
namespace {

void meet_faces(const Settings& settings, bool has_inertia, Move& move) {
  const Box box = settings.grid.box();
  for (int a = 0; a < settings.grid.dimensions; ++a) {
    if (settings.grid.periodic[a] || !(move.to[a] < box.lower[a] || move.to[a] > box.upper[a])) continue;
    const FaceKind kind = settings.faces[face_of(a, move.to[a] > box.upper[a])].kind;
    move.leaves = move.leaves || kind == FaceKind::inlet || kind == FaceKind::outlet;
    // On a wall, a particle with no inertia would stay for good.
    move.to[a] = has_inertia ? std::clamp(move.to[a], box.lower[a], box.upper[a]) : move.from[a];
    move.velocity[a] = 0;
  }
}

/// Calls `visit(from, to)` for the parts of a way between the periodic faces that it passes.
template <class Visit>
void for_each_leg(const Grid& grid, Point from, Point to, const Visit& visit) {
  constexpr int most_legs = 16;
  const Box box = grid.box();
  for (int leg = 0; leg < most_legs; ++leg) {
    double share = 1;
    int axis = -1;
    for (int a = 0; a < grid.dimensions; ++a) {
      const double face = std::clamp(to[a], box.lower[a], box.upper[a]);
      if (face == to[a] || !((face - from[a]) / (to[a] - from[a]) < share)) continue;
      share = (face - from[a]) / (to[a] - from[a]);
      axis = a;
    }
    if (axis < 0) break;
    const Point period = Point::along(axis, to[axis] > from[axis] ? box.size()[axis] : -box.size()[axis]);
    const Point on_face = from + share * (to - from);
    visit(from, on_face);
    from = on_face - period;
    to -= period;
  }
  visit(from, to);
}

}  // namespace

void meet_obstacles(const Settings& settings, const std::vector<Body>& bodies, bool has_inertia,
                    std::span<Move> moves) {
  for (Move& move : moves) meet_faces(settings, has_inertia, move);
  for (const Body& body : bodies) {
    const Box bounds = body.is_container ? Box::everywhere() : body.shape->bounds();
    std::vector<Point> starts;
    std::vector<Point> ends;
    std::vector<Move*> near;
    for (Move& move : moves) {
      for_each_leg(settings.grid, move.from, move.to, [&](const Point& from, const Point& to) {
        if (!bounds.overlaps(Box{from, from}.joined({to, to}))) return;
        starts.push_back(from);
        ends.push_back(to);
        near.push_back(&move);
      });
    }
    if (near.empty()) continue;
    const std::vector<bool> blocked = body.shape->blocks(starts, ends);
    for (std::size_t i = 0; i < near.size(); ++i) {
      if (blocked[i]) *near[i] = {near[i]->from, near[i]->from};
    }
  }
}

}  // namespace meanfree::fluid
