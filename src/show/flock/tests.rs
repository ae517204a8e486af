//! Tests of how boids steer, and that every way of stepping a flock gives the same result.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const ROOM: Rect = Rect { min: vec2(-100.0, 50.0), max: vec2(540.0, 410.0) };

/// Lists each SIMD instruction set that this processor supports.
fn simd_levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let between = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let between = [None];
    [Level::baseline(), best].into_iter().chain(between.into_iter().flatten()).collect()
}

/// Lists the boids of `flock` in the order of their numbers.
fn sorted_boids(flock: &Flock) -> Vec<Boid> {
    let mut boids: Vec<Boid> = flock.boids().collect();
    boids.sort_by_key(|boid| boid.number);
    boids
}

/// Steps `flock` for the given number of `ticks`.
fn stepped(mut flock: Flock, ticks: u32, leader: Option<Vec2>) -> Flock {
    for _ in 0..ticks {
        flock.step(leader);
    }
    flock
}

/// Creates a scattered flock in which half of the boids are squeezed into one spot.
fn clustered(count: usize) -> Flock {
    let even = Flock::scattered(ROOM, count, 1);
    let squeezed = |boid: Boid| (boid.position * if boid.number.is_multiple_of(2) { 1.0 } else { 1e-4 }, boid.velocity);
    Flock::new(even.rules, even.boids().map(squeezed))
}

/// Steps two boids that start 10 units apart for one tick. `weights` holds separation, cohesion and alignment.
fn step_pair(weights: [f32; 3], velocities: [Vec2; 2]) -> Vec<Boid> {
    let [separation, cohesion, alignment] = weights;
    let rules = Rules { separation, cohesion, alignment, wander: 0.0, ..Rules::new(20.0, 1.0) };
    sorted_boids(&stepped(Flock::new(rules, [Vec2::ZERO, vec2(10.0, 0.0)].into_iter().zip(velocities)), 1, None))
}

/// Generates a random flock with obstacles, and perhaps a leader.
fn any_flock() -> impl Strategy<Value = (Flock, Option<Vec2>)> {
    let point = || (-100.0..540.0_f32, 50.0..410.0_f32).prop_map(Vec2::from);
    let obstacle = (point(), 0.0..60.0_f32).prop_map(|(centre, radius)| Obstacle { centre, radius });
    let room = (point(), 20.0..2000.0_f32, 20.0..2000.0_f32).prop_map(|(at, x, y)| Rect::around(at, vec2(x, y)));
    let surroundings = (room, prop::collection::vec(obstacle, 0..4), prop::option::of(point()));
    (0..400_usize, any::<u64>(), [0.0..3.0_f32, 0.0..3.0, 0.0..3.0], surroundings).prop_map(
        |(count, seed, [separation, cohesion, alignment], (room, obstacles, leader))| {
            let flock = Flock::scattered(room, count, seed);
            let rules = Rules { separation, cohesion, alignment, swirl: 0.5, ..flock.rules };
            (Flock { rules, obstacles, tick: seed as u32, ..flock }, leader)
        },
    )
}

/// Checks that five ticks give identical results with every instruction set, on one thread and on three.
fn assert_same_bits_on_every_path(flock: &Flock, leader: Option<Vec2>) {
    let expected = stepped(flock.clone(), 5, leader);
    for (level, threads) in simd_levels().into_iter().flat_map(|level| [(level, 1), (level, 3)]) {
        let mut flock = flock.clone();
        for _ in 0..5 {
            flock.step_using(leader, |world, grid, steering| simd::step(world, grid, steering, level, threads));
        }
        let outcome = |flock: &Flock| (flock.checksum(), flock.sightings);
        assert_eq!(outcome(&flock), outcome(&expected), "{level:?} on {threads} threads");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_simd_step_agrees_with_the_all_pairs_step((mut fast, leader) in any_flock()) {
        for _ in 0..3 {
            let mut simple = fast.clone();
            fast.step(leader);
            simple.step_all_pairs(leader);
            prop_assert_eq!(fast.sightings, simple.sightings);
            for (fast, simple) in sorted_boids(&fast).into_iter().zip(sorted_boids(&simple)) {
                prop_assert!(fast.velocity.abs_diff_eq(simple.velocity, 1e-4), "{fast:?} is not {simple:?}");
                prop_assert!(fast.position.abs_diff_eq(simple.position, 1e-3), "{fast:?} is not {simple:?}");
            }
        }
    }

    #[test]
    fn the_result_is_identical_at_every_simd_width((flock, leader) in any_flock()) {
        assert_same_bits_on_every_path(&flock, leader);
    }

    #[test]
    fn a_leashed_flock_stays_near_spread_out_and_moving(
        (count, radius, seed) in (20..300_usize, 20.0..60.0_f32, any::<u64>()),
        x in prop_oneof![Just(0.0), Just(1_600_000.0_f32)],
        legs in prop::collection::vec((-8.0..8.0_f32, -8.0..8.0_f32, 1..90_usize), 1..6),
    ) {
        let mut leader = vec2(x, 0.0);
        let mut flock = Flock::around(leader, radius, count, seed);
        let path = legs.into_iter().flat_map(|(x, y, ticks)| vec![vec2(x, y).clamp_length_max(8.0); ticks]);
        for movement in path.chain([Vec2::ZERO; 120]) {
            let before = sorted_boids(&flock);
            leader += movement;
            flock.step(Some(leader));
            for (now, before) in sorted_boids(&flock).into_iter().zip(before) {
                // The tolerances allow for rounding: at x = 1,600,000, an f32 is only accurate to an eighth of a unit.
                prop_assert!(now.position.distance(leader) < radius + 0.2);
                prop_assert!(now.between_ticks(0.0).distance(before.position) < 0.3);
            }
        }
        let mean = |of: &dyn Fn(Boid) -> f32| flock.boids().map(of).sum::<f32>() / count as f32;
        let spread = mean(&|boid| boid.position.distance(leader)) / radius;
        prop_assert!((0.3..0.8).contains(&spread), "{spread}");
        prop_assert!(mean(&|boid| boid.velocity.length()) > 0.4);
    }
}

#[test]
fn the_result_is_identical_on_any_number_of_threads_even_in_a_crowded_square() {
    assert_same_bits_on_every_path(&Flock::scattered(ROOM, 5001, 1), None);
    assert_same_bits_on_every_path(&clustered(5001), Some(Vec2::ZERO));
}

#[test]
fn a_dense_cluster_costs_a_bounded_number_of_comparisons_for_each_boid() {
    let Flock { mut world, mut grid, rules, .. } = clustered(40_000);
    grid.sort(&mut world, rules.sight);
    let runs = (0..40_000).step_by(8).map(|first| grid.neighbour_candidates(first..first + 8).concat().len());
    assert!(runs.sum::<usize>() / 5000 <= 9 * Flock::CROWD_CAP);
}

#[test]
fn boids_on_one_spot_come_apart() {
    let flock = stepped(Flock::new(Rules::new(10.0, 1.0), [(Vec2::ZERO, Vec2::X); 500]), 300, None);
    assert!(flock.boids().all(|boid| boid.position.is_finite()));
    assert!(flock.mean_neighbours() < 40.0, "{}", flock.mean_neighbours());
}

#[test]
fn a_boid_at_a_huge_or_nan_position_does_not_disturb_the_others() {
    for stray in [vec2(1.6e6, 0.0), Vec2::splat(1e12), Vec2::INFINITY, Vec2::NAN] {
        let boids = [Vec2::ZERO, Vec2::X, stray].map(|position| (position, Vec2::Y));
        let flock = stepped(Flock::new(Rules::new(10.0, 1.0), boids), 1, Some(Vec2::NAN));
        assert_eq!(flock.sightings, if stray.is_finite() { 5 } else { 4 }, "{stray}");
    }
}

#[test]
fn separation_cohesion_and_alignment_each_steer_in_the_expected_direction() {
    let gap = |weights| {
        let boids = step_pair(weights, [Vec2::Y; 2]);
        boids[1].position.x - boids[0].position.x
    };
    assert!(gap([1.0, 0.0, 0.0]) > 10.0, "separation pushes them apart");
    assert!(gap([0.0, 1.0, 0.0]) < 10.0, "cohesion pulls them together");
    assert_eq!(gap([0.0; 3]), 10.0);
    let aligned = step_pair([0.0, 0.0, 1.0], [Vec2::X, Vec2::Y]);
    assert!(aligned[0].velocity.y > 0.0 && aligned[1].velocity.x > 0.0);
}

#[test]
fn boids_gather_around_a_leader_and_keep_out_of_an_obstacle() {
    let (leader, obstacle) = (vec2(100.0, 200.0), Obstacle { centre: vec2(150.0, 200.0), radius: 25.0 });
    let mut flock = Flock { obstacles: vec![obstacle], ..Flock::scattered(ROOM, 500, 1) };
    flock.rules = Rules { separation: 1.0, cohesion: 1.0, orbit: 60.0, ..flock.rules };
    flock = stepped(flock, 300, Some(leader));
    for _ in 0..300 {
        flock.step(Some(leader));
        assert!(flock.boids().all(|boid| boid.position.distance(obstacle.centre) > obstacle.radius));
    }
    assert!(flock.boids().all(|boid| boid.position.distance(leader) < 250.0));
}

#[test]
fn a_scattered_flock_keeps_about_twenty_neighbours() {
    let mut flock = Flock::benchmark(10_000);
    // The benchmark times 120 ticks.
    for tick in 0..150 {
        flock.step(None);
        assert!((17.0..26.0).contains(&flock.mean_neighbours()), "{} at {tick}", flock.mean_neighbours());
    }
}
