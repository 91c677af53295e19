#include "meanfree/fluid/tracers/obstacles.hpp"

namespace meanfree::fluid {
namespace {

/// A particle stops this many cells short of a body, and slides along it at this slope, so that it stays outside
/// whatever the rounding.
constexpr double clearance = 1e-6;
constexpr double rise = 1e-3;

/// In a hollow, a particle meets one wall after another. It stops at the last of these.
constexpr int most_hits = 4;

void meet_faces(const Settings& settings, bool has_inertia, Move& move) {
  const Box box = settings.grid.box();
  for (int a = 0; a < settings.grid.dimensions; ++a) {
    if (settings.grid.periodic[a] || !(move.to[a] < box.lower[a] || move.to[a] > box.upper[a])) continue;
    const FaceKind kind = settings.faces[face_of(a, move.to[a] > box.upper[a])].kind;
    move.leaves = move.leaves || kind == FaceKind::inlet || kind == FaceKind::outlet;
    // On a wall, a particle with no inertia would stay for good.
    move.to[a] = std::clamp(has_inertia || move.leaves ? move.to[a] : move.from[a], box.lower[a], box.upper[a]);
    move.velocity[a] = 0;
  }
}

/// Calls `visit(from, to, done, share, entry)` for the parts of a way between the periodic faces that it passes. `done`
/// is the share of the way before the part, `share` its own, and `entry` the normal of the face that it comes through.
template <class Visit>
void for_each_leg(const Grid& grid, Point from, Point to, const Visit& visit) {
  constexpr int most_legs = 16;
  const Box box = grid.box();
  // A move that has been turned may start past a periodic face.
  const Point periods = Point::from([&](int a) {
    return grid.periodic[a] ? std::floor((from[a] - box.lower[a]) / box.size()[a]) * box.size()[a] : 0;
  });
  from -= periods;
  to -= periods;
  double done = 0;
  Point entry;
  for (int leg = 0; leg < most_legs; ++leg) {
    double share = 1;
    int axis = -1;
    for (int a = 0; a < grid.dimensions; ++a) {
      const double face = std::clamp(to[a], box.lower[a], box.upper[a]);
      if (!grid.periodic[a] || face == to[a] || !((face - from[a]) / (to[a] - from[a]) < share)) continue;
      share = (face - from[a]) / (to[a] - from[a]);
      axis = a;
    }
    if (axis < 0) break;
    const Point period = Point::along(axis, to[axis] > from[axis] ? box.size()[axis] : -box.size()[axis]);
    const Point on_face = from + share * (to - from);
    visit(from, on_face, done, (1 - done) * share, entry);
    entry = period;
    done += (1 - done) * share;
    from = on_face - period;
    to -= period;
  }
  visit(from, to, done, 1 - done, entry);
}

struct BodyHit : Hit {
  int material;
};

/// For each move, its first hit on any body.
std::vector<std::optional<BodyHit>> find_hits(const Grid& grid, const std::vector<Body>& bodies,
                                              const std::vector<Move*>& moves) {
  struct Leg {
    std::size_t move;
    double done;
    double share;
    Point entry;
  };
  std::vector<std::optional<BodyHit>> first(moves.size());
  for (int material = 1; material <= std::ssize(bodies); ++material) {
    const Body& body = bodies[material - 1];
    const Box bounds = body.is_container ? Box::everywhere() : body.shape->bounds();
    std::vector<Point> starts;
    std::vector<Point> ends;
    std::vector<Leg> legs;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      for_each_leg(grid, moves[i]->from, moves[i]->to,
                   [&](const Point& from, const Point& to, double done, double share, const Point& entry) {
                     if (!bounds.overlaps(Box{from, from}.joined({to, to}))) return;
                     starts.push_back(from);
                     ends.push_back(to);
                     legs.push_back({i, done, share, entry});
                   });
    }
    if (legs.empty()) continue;
    for (std::size_t i = 0; std::optional<Hit> hit : body.shape->hits(starts, ends)) {
      const auto [move, done, share, entry] = legs[i];
      // A body that a periodic face cuts off has no surface there.
      if (entry != Point{} && body.shape->contains({&starts[i], 1})[0]) hit = {0, entry};
      ++i;
      if (!hit) continue;
      const BodyHit on_way{{done + share * hit->fraction, hit->normal}, material};
      if (on_way.fraction < first[move].value_or(BodyHit{{2}}).fraction) first[move] = on_way;
    }
  }
  return first;
}

/// Takes a move as far as a hit, and turns the rest along the wall. Returns whether any is left.
bool slide(const Grid& grid, const Hit& hit, Move& move) {
  const Point way = move.to - move.from;
  const double taken = std::max(hit.fraction - clearance * grid.spacing / norm(way), 0.0);
  Point normal = Point::from([&](int a) { return a < grid.dimensions ? hit.normal[a] : 0; });
  if (normal == Point{}) normal = way;
  if (normal != Point{}) normal /= dot(normal, way) > 0 ? -norm(normal) : norm(normal);
  const Point along = (1 - taken) * (way - dot(way, normal) * normal);
  move.from += taken * way;
  move.to = move.from + along + rise * norm(along) * normal;
  move.velocity -= std::min(dot(move.velocity, normal), 0.0) * normal;
  return move.to != move.from;
}

}  // namespace

void meet_obstacles(const Settings& settings, const std::vector<Body>& bodies, bool has_inertia,
                    std::span<Move> moves) {
  std::vector<Move*> open;
  for (Move& move : moves) open.push_back(&move);
  for (int hits = 1; !open.empty(); ++hits) {
    for (Move* move : open) meet_faces(settings, has_inertia, *move);
    std::vector<Move*> turned;
    for (auto next = open.begin(); const std::optional<BodyHit>& hit : find_hits(settings.grid, bodies, open)) {
      Move& move = **next++;
      if (!hit) continue;
      move.leaves = settings.boundary_of(hit->material) >= 0;
      if (move.leaves || !slide(settings.grid, *hit, move)) continue;
      hits < most_hits ? turned.push_back(&move) : void(move = {move.from, move.from});
    }
    open = std::move(turned);
  }
}

}  // namespace meanfree::fluid
