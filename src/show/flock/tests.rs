use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const ROOM: Rect = Rect { min: vec2(-100.0, 50.0), max: vec2(540.0, 410.0) };

/// Each instruction set that this processor has, from four lanes up.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let between = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let between = [None];
    [Level::baseline(), best].into_iter().chain(between.into_iter().flatten()).collect()
}

fn by_number(flock: &Flock) -> Vec<Boid> {
    let mut boids: Vec<Boid> = flock.boids().collect();
    boids.sort_by_key(|boid| boid.number);
    boids
}

fn after(mut flock: Flock, ticks: u32, leader: Option<Vec2>) -> Flock {
    (0..ticks).for_each(|_| flock.step(leader));
    flock
}

/// Half of the boids on one spot.
fn bunched(count: usize) -> Flock {
    let even = Flock::scattered(ROOM, count, 1);
    let squeezed = |boid: Boid| (boid.position * if boid.number.is_multiple_of(2) { 1.0 } else { 1e-4 }, boid.velocity);
    Flock::new(even.rules, even.boids().map(squeezed))
}

/// Two boids that feel only the urges that `weights` turns on, after one tick.
fn pair(weights: [f32; 3], velocities: [Vec2; 2]) -> Vec<Boid> {
    let [separation, cohesion, alignment] = weights;
    let rules = Rules { separation, cohesion, alignment, wander: 0.0, ..Rules::new(20.0, 1.0) };
    by_number(&after(Flock::new(rules, [Vec2::ZERO, vec2(10.0, 0.0)].into_iter().zip(velocities)), 1, None))
}

fn flocks() -> impl Strategy<Value = (Flock, Option<Vec2>)> {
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

fn assert_same_bits_on_every_path(flock: &Flock, leader: Option<Vec2>) {
    let expected = after(flock.clone(), 5, leader);
    for (level, threads) in levels().into_iter().flat_map(|level| [(level, 1), (level, 3)]) {
        let mut flock = flock.clone();
        (0..5)
            .for_each(|_| flock.step_by(leader, |world, grid, urges| lanes::step(world, grid, urges, level, threads)));
        let outcome = |flock: &Flock| (flock.checksum(), flock.sightings);
        assert_eq!(outcome(&flock), outcome(&expected), "{level:?} on {threads} threads");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_tuned_tick_agrees_with_all_pairs((mut tuned, leader) in flocks()) {
        for _ in 0..3 {
            let mut plain = tuned.clone();
            tuned.step(leader);
            plain.step_all_pairs(leader);
            prop_assert_eq!(tuned.sightings, plain.sightings);
            for (tuned, plain) in by_number(&tuned).into_iter().zip(by_number(&plain)) {
                prop_assert!(tuned.velocity.abs_diff_eq(plain.velocity, 1e-4), "{tuned:?} is not {plain:?}");
                prop_assert!(tuned.position.abs_diff_eq(plain.position, 1e-3), "{tuned:?} is not {plain:?}");
            }
        }
    }

    #[test]
    fn lane_width_changes_no_bit((flock, leader) in flocks()) {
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
            let before = by_number(&flock);
            leader += movement;
            flock.step(Some(leader));
            for (now, before) in by_number(&flock).into_iter().zip(before) {
                // Far from zero, an f32 counts in eighths.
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
fn threads_change_no_bit_even_past_the_cap() {
    assert_same_bits_on_every_path(&Flock::scattered(ROOM, 5001, 1), None);
    assert_same_bits_on_every_path(&bunched(5001), Some(Vec2::ZERO));
}

#[test]
fn a_bunch_costs_a_bounded_number_of_comparisons_for_each_boid() {
    let Flock { mut world, mut grid, rules, .. } = bunched(40_000);
    grid.sort(&mut world, rules.sight);
    let runs = (0..40_000).step_by(8).map(|first| grid.near(first..first + 8).concat().len());
    assert!(runs.sum::<usize>() / 5000 <= 9 * Flock::CROWD_CAP);
}

#[test]
fn boids_on_one_spot_come_apart() {
    let flock = after(Flock::new(Rules::new(10.0, 1.0), [(Vec2::ZERO, Vec2::X); 500]), 300, None);
    assert!(flock.boids().all(|boid| boid.position.is_finite()));
    assert!(flock.mean_neighbours() < 40.0, "{}", flock.mean_neighbours());
}

#[test]
fn a_stray_far_away_or_a_position_that_is_no_number_does_no_harm() {
    for stray in [vec2(1.6e6, 0.0), Vec2::splat(1e12), Vec2::INFINITY, Vec2::NAN] {
        let boids = [Vec2::ZERO, Vec2::X, stray].map(|position| (position, Vec2::Y));
        let flock = after(Flock::new(Rules::new(10.0, 1.0), boids), 1, Some(Vec2::NAN));
        assert_eq!(flock.sightings, if stray.is_finite() { 5 } else { 4 }, "{stray}");
    }
}

#[test]
fn each_urge_steers_the_way_its_name_says() {
    let gap = |weights| pair(weights, [Vec2::Y; 2]).windows(2).map(|two| two[1].position.x - two[0].position.x).sum();
    let [apart, together, neither]: [f32; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0; 3]].map(gap);
    assert!(apart > 10.0 && together < 10.0 && neither == 10.0);
    let aligned = pair([0.0, 0.0, 1.0], [Vec2::X, Vec2::Y]);
    assert!(aligned[0].velocity.y > 0.0 && aligned[1].velocity.x > 0.0);
}

#[test]
fn boids_gather_round_a_leader_and_keep_out_of_an_obstacle() {
    let (leader, obstacle) = (vec2(100.0, 200.0), Obstacle { centre: vec2(150.0, 200.0), radius: 25.0 });
    let mut flock = Flock { obstacles: vec![obstacle], ..Flock::scattered(ROOM, 500, 1) };
    flock.rules = Rules { separation: 1.0, cohesion: 1.0, orbit: 60.0, ..flock.rules };
    flock = after(flock, 300, Some(leader));
    for _ in 0..300 {
        flock.step(Some(leader));
        assert!(flock.boids().all(|boid| boid.position.distance(obstacle.centre) > obstacle.radius));
    }
    assert!(flock.boids().all(|boid| boid.position.distance(leader) < 250.0));
}

#[test]
fn a_scattered_flock_keeps_about_twenty_neighbours() {
    let mut flock = Flock::benchmark(10_000);
    for tick in 0..600 {
        flock.step(None);
        assert!((17.0..26.0).contains(&flock.mean_neighbours()), "{} at {tick}", flock.mean_neighbours());
    }
}
