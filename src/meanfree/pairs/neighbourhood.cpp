#include "meanfree/pairs/neighbourhood.hpp"

namespace meanfree::pairs {
namespace {

/// The ranks get new shares once one has this many times the mean, and a few more.
constexpr double most_load = 1.1;

}  // namespace

template <class Real>
Neighbourhood<Real>::Neighbourhood(Particles<double>& particles, const Reach& reach, Properties lasting)
    : origin(particles.add_property<Point>("origin")),
      cloud(particles.domain().device(), {particles.domain().space(), reach}),
      list(cloud, cloud),
      particles_(particles),
      lasting_(std::move(lasting)) {}

template <class Real>
void Neighbourhood<Real>::follow(const Properties& of_ghosts) {
  particles_.refresh_ghosts(of_ghosts);
  last_move_ = cloud.update(points_of<Real>(particles_));
  // The margin is for rounding.
  most_way_ += 1.001 * last_move_ + 1e-6 * cloud.frame.reach.cutoff;
}

/// The ways from the origins are only measured when the sum of the longest moves leaves a doubt.
template <class Real>
bool Neighbourhood<Real>::has_used_skin() {
  const double most = cloud.frame.reach.skin() / 2;
  if (!(most_way_ <= most))
    most_way_ = cloud.longest_way(points_of<Real>(particles_), std::get<Buffer<double>>(origin.column->numbers));
  return particles_.domain().ranks().any(most_way_ > most);
}

template <class Real>
bool Neighbourhood<Real>::update(const Properties& of_ghosts, bool must_list) {
  if (version_ == particles_.version()) {
    follow(of_ghosts);
    if (!must_list && !has_used_skin()) {
      list.follow(last_move_);
      return false;
    }
    Buffer<Index> order(cloud.device(), "order of the particles", 0);
    cloud.list_owned(order);
    particles_.reorder(order, particles_.owned());
  }
  if (version_ >= 0 && before_listing) before_listing();
  share_out();
  origin.column->copy(0, *particles_.position.column, {0, particles_.owned()});
  list_pairs(of_ghosts);
  return true;
}

template <class Real>
void Neighbourhood<Real>::share_out() {
  const Ranks& ranks = particles_.domain().ranks();
  particles_.migrate();
  const auto mean = static_cast<double>(particles_.total()) / ranks.count();
  if (static_cast<double>(ranks.max(particles_.owned())) > most_load * mean + 8) particles_.balance();
}

template <class Real>
void Neighbourhood<Real>::list_pairs(Properties of_ghosts) {
  of_ghosts.insert(of_ghosts.end(), lasting_.begin(), lasting_.end());
  particles_.get_ghosts_in_place(cloud.frame.reach.listed(), of_ghosts);
  cloud.sort(points_of<Real>(particles_));
  list.build();
  most_way_ = 0;
  version_ = particles_.version();
  if (after_listing) after_listing();
}

template <class Real>
void Neighbourhood<Real>::resume(const Properties& of_ghosts) {
  const auto trade_places = [&] {
    const std::vector<Point> positions = particles_.position.read();
    particles_.position.write(origin.read());
    origin.write(positions);
  };
  trade_places();
  share_out();
  list_pairs(of_ghosts);
  trade_places();
  follow(of_ghosts);
  list.follow(last_move_);
}

template class Neighbourhood<float>;
template class Neighbourhood<double>;

}  // namespace meanfree::pairs
