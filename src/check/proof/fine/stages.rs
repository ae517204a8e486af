//! Every way that a flight can go on from one tick to the next, by the tuning and the declared reach.
//!
//! A *stage* is the best that he can still do: he may always do worse, by falling sooner or faster, at once and for
//! nothing. So no stage need know of a jump that is cut short, of a bumped head, or of an ability that only hinders.

use rustc_hash::FxHashMap;

use crate::check::proof::flight::MovementLimits;

/// With more than this, the fine proof isn't tried.
const MOST_STAGES: usize = 3_000;
/// Speed beyond a run that takes longer than this to wear off is taken never to.
const LONGEST_WEAR: i32 = 40;

#[derive(Default)]
pub struct FlightStage {
    /// The furthest that he goes across in this tick.
    pub across: i32,
    /// The least and the most that he then goes down.
    pub down: (i32, i32),
    /// How far he is lifted on to a ledge that he runs into.
    pub step: i32,
    /// The stage of the next tick.
    pub next: usize,
    /// Those that he can change to before this tick.
    pub others: Vec<usize>,
}

/// In such an order that most lead only to later ones.
pub struct Stages {
    pub all: Vec<FlightStage>,
    /// Where he can begin: on plain ground, going down through it, at rest in the air, and where anything may have
    /// happened to him.
    pub standing: Vec<usize>,
    pub dropping: usize,
    pub resting: usize,
    pub helped: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Motion {
    /// At this downward speed or more. In a jump he `hangs` at the top.
    Flying { speed: i32, hangs: bool },
    /// At just this `speed`, in a jump that has been held since it began on plain ground; or, if he now lets go, at the
    /// `released` speed or more. `Flying` would let him enter the hang at the best of all speeds, which is worth a tick.
    Rising { speed: i32, released: Option<i32> },
    /// In the leap of this index. One that began on the ground has no rise.
    Leaping { leap: usize, ticks: u32, rises: bool },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    motion: Motion,
    /// His sideways speed, at most.
    pace: i32,
    /// Whether something has helped him since he stood on plain ground, so that he may keep any speed that it can give.
    is_helped: bool,
    /// For how many more ticks he can jump.
    coyote: u32,
    /// How often he has made each leap: a byte for each.
    spent: [u8; 8],
}

impl Stages {
    /// None if there would be too many.
    pub fn new(envelope: &MovementLimits) -> Option<Self> {
        let leaps = &envelope.reach.air_moves;
        if leaps.len() > 8 || leaps.iter().any(|leap| leap.count > 200) {
            return None;
        }
        let (coyote, rules) = (envelope.tuning.coyote + 1, Rules(envelope));
        let from = |speed, hangs, pace, is_helped, coyote| {
            let key = Key { motion: Motion::Flying { speed, hangs }, pace, is_helped, coyote, spent: [0; 8] };
            // A footing gives back even the leap that he is in the middle of.
            let in_a_leap = leaps.iter().enumerate().filter(|(_, it)| it.ticks > 0);
            Vec::from_iter(in_a_leap.map(|(leap, _)| rules.leaping(key, leap, is_helped)).chain([key]))
        };
        let standing = from(envelope.next_speed(0, false), false, envelope.left_over.max(envelope.run), false, coyote);
        let resting = from(0, false, envelope.run, false, 0).pop()?;
        // A drop ends a leap, and keeps all its speed.
        let burst = leaps.iter().map(|leap| leap.speed.x).fold(envelope.run, i32::max);
        let (dropping, pace) = (from(0, false, burst, false, 0).pop()?, envelope.helped_pace());
        let mut helped =
            [from(0, true, pace, true, coyote), from(-envelope.max_rise_speed, true, pace, true, 0)].concat();
        helped.push(Key { pace: pace.max(burst + envelope.kept()), is_helped: true, ..dropping });

        // Depth first, so that the reverse of the order in which they are finished leads forward.
        let (mut numbers, mut order) = (FxHashMap::default(), Vec::new());
        let mut stack =
            Vec::from_iter(standing.iter().chain([&dropping, &resting]).chain(&helped).map(|&key| (key, false)));
        while let Some((key, is_finished)) = stack.pop() {
            if is_finished {
                order.push(key);
            } else if numbers.insert(key, 0).is_none() {
                stack.push((key, true));
                stack.extend(rules.others(key).into_iter().chain([rules.next(key)]).map(|key| (key, false)));
            }
            if numbers.len() > MOST_STAGES {
                return None;
            }
        }
        order.reverse();
        numbers.extend(order.iter().copied().zip(0..));
        let number = |keys: Vec<Key>| keys.iter().map(|key| numbers[key]).collect();
        let stage = |&key: &Key| FlightStage {
            next: numbers[&rules.next(key)],
            others: number(rules.others(key)),
            ..rules.moves(key)
        };
        let (all, dropping, resting) = (order.iter().map(stage).collect(), numbers[&dropping], numbers[&resting]);
        Some(Self { all, standing: number(standing), dropping, resting, helped: number(helped) })
    }
}

struct Rules<'a>(&'a MovementLimits);

impl Rules<'_> {
    fn moves(&self, key: Key) -> FlightStage {
        let (envelope, step) = (self.0, self.0.reach.step_up_outside_dashes);
        match key.motion {
            Motion::Flying { speed, hangs } => {
                // A drop through one-way ground begins a unit lower.
                let most = self.faster(key, speed, hangs).unwrap_or(envelope.max_velocity.y + 1);
                FlightStage { across: key.pace, down: (speed, most), step, ..FlightStage::default() }
            }
            // A ceiling may stop him short.
            Motion::Rising { speed, .. } => {
                FlightStage { across: key.pace, down: (speed, 0), step, ..FlightStage::default() }
            }
            Motion::Leaping { leap, rises, .. } => {
                let leap = envelope.reach.air_moves[leap];
                let across = (leap.speed.x + if key.is_helped { envelope.kept() } else { 0 }).max(key.pace);
                let down = (if rises { -leap.speed.y } else { 0 }, leap.speed.y);
                FlightStage { across, down, step: step.max(leap.step_up_height), ..FlightStage::default() }
            }
        }
    }

    /// The speed from which a later stage takes over. While something is running out there is none, which saves a stage
    /// for each pair of the two.
    fn faster(&self, key: Key, speed: i32, hangs: bool) -> Option<i32> {
        let is_steady = key.coyote == 0 && self.worn(key) == key.pace;
        Some(self.0.next_speed(speed, hangs)).filter(|&faster| faster > speed && is_steady)
    }

    fn worn(&self, key: Key) -> i32 {
        let wear = self.0.wear();
        let lasts = key.is_helped || key.pace - self.0.run > wear.saturating_mul(LONGEST_WEAR);
        if lasts { key.pace } else { (key.pace - wear).max(self.0.run) }
    }

    fn flying(&self, key: Key, speed: i32, hangs: bool) -> Key {
        let speed = speed.min(self.0.slowest_fall());
        Key { motion: Motion::Flying { speed, hangs: hangs && speed < self.0.tuning.hang_speed }, ..key }
    }

    fn next(&self, key: Key) -> Key {
        let later = Key { coyote: key.coyote.saturating_sub(1), ..key };
        match key.motion {
            Motion::Flying { speed, hangs } => {
                self.flying(Key { pace: self.worn(key), ..later }, self.0.next_speed(speed, hangs), hangs)
            }
            Motion::Rising { speed, .. } => {
                let [held, released] = [true, false].map(|held| self.0.tuning.apply_gravity(speed, Some(held)));
                let later = Key { pace: self.worn(key), ..later };
                match held < 0 {
                    true => Key { motion: Motion::Rising { speed: held, released: Some(released) }, ..later },
                    false => self.flying(later, held.min(released), true),
                }
            }
            Motion::Leaping { ticks: 1, leap, .. } => self.after(later, leap),
            Motion::Leaping { leap, ticks, rises } => {
                Key { motion: Motion::Leaping { leap, ticks: ticks - 1, rises }, ..later }
            }
        }
    }

    /// As a leap begins. One that is faster than he is sets his speed.
    fn leaping(&self, key: Key, index: usize, rises: bool) -> Key {
        let leap = self.0.reach.air_moves[index];
        let pace = if leap.speed.x >= key.pace && !key.is_helped { self.0.run } else { key.pace };
        Key { motion: Motion::Leaping { leap: index, ticks: leap.ticks, rises }, pace, ..key }
    }

    /// As it ends.
    fn after(&self, key: Key, leap: usize) -> Key {
        let leap = self.0.reach.air_moves[leap];
        self.flying(Key { pace: key.pace.max(leap.exit_speed.x), ..key }, -leap.exit_speed.y, leap.ticks == 0)
    }

    fn others(&self, key: Key) -> Vec<Key> {
        let (envelope, mut others) = (self.0, Vec::new());
        let pace = match key.motion {
            Motion::Flying { speed, hangs } => {
                others.extend(self.faster(key, speed, hangs).map(|faster| self.flying(key, faster, hangs)));
                key.pace
            }
            Motion::Rising { released, .. } => {
                others.extend(released.map(|speed| self.flying(key, speed, true)));
                key.pace
            }
            Motion::Leaping { leap, .. } => {
                others.push(self.after(key, leap));
                key.pace.max(envelope.reach.air_moves[leap].speed.x.min(envelope.tuning.max_takeoff_speed))
            }
        };
        let jump = if key.is_helped { envelope.max_rise_speed } else { envelope.tuning.jump_speed };
        let jumped = match envelope.reach.spares_jumps && !key.is_helped {
            true => Key { motion: Motion::Rising { speed: -jump, released: None }, pace, coyote: 0, ..key },
            false => self.flying(Key { pace, coyote: 0, ..key }, -jump, true),
        };
        others.extend((key.coyote > 0).then_some(jumped));
        for (index, leap) in
            envelope.reach.air_moves.iter().enumerate().filter(|&(at, it)| u32::from(key.spent[at]) < it.count)
        {
            let mut key = Key { pace, ..key };
            key.spent[index] += 1;
            others.push(if leap.ticks == 0 { self.after(key, index) } else { self.leaping(key, index, true) });
        }
        others
    }
}
