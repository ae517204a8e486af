//! A plan: the changes of buttons that make up a hop, each at a tick that can be moved.

use crate::check::playtest::findings::TimedAction;
use crate::rules::Buttons;

pub const HORIZONTAL: Buttons = Buttons::LEFT.union(Buttons::RIGHT);
const VERTICAL: Buttons = Buttons::UP.union(Buttons::DOWN);
/// The sets of buttons that one finger works.
const CONTROLS: [Buttons; 6] = [HORIZONTAL, VERTICAL, Buttons::JUMP, Buttons::DASH, Buttons::A, Buttons::B];

/// One finger pressing or letting go of a button, or moving from one direction to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    /// The first tick with the new buttons, counted from the start of the plan.
    pub tick: u32,
    /// The buttons that the finger works.
    pub control: Buttons,
    /// Which of them are held from then on.
    pub held: Buttons,
    /// Whether its window counts. It doesn't if it belongs to the hop before, where it has been measured already.
    pub is_timed: bool,
}

/// What a player who makes one change early or late does with the changes after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adaptation {
    /// They go by rhythm: every later change is moved as far.
    ByRhythm,
    /// They go by what they see: every later change is made when it would have been.
    BySight,
    /// They time buttons by rhythm and steering by sight, or the other way round: only changes of the same sort move.
    Mixed,
}

impl Adaptation {
    pub const ALL: [Self; 3] = [Self::ByRhythm, Self::BySight, Self::Mixed];
}

/// The buttons of a hop, as a list of changes in the order in which they are made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Plan {
    /// The buttons that are held before the first change.
    pub held_at_first: Buttons,
    pub changes: Vec<Change>,
}

impl Plan {
    /// Makes the plan that plays `inputs`, one for each tick. Only the changes from the tick `timed_from` on are timed.
    pub fn new(held_at_first: Buttons, inputs: impl Iterator<Item = Buttons>, timed_from: u32) -> Self {
        let mut changes = Vec::new();
        let mut before = held_at_first;
        for (tick, buttons) in (0..).zip(inputs) {
            for control in CONTROLS.into_iter().filter(|&control| before & control != buttons & control) {
                changes.push(Change { tick, control, held: buttons & control, is_timed: tick >= timed_from });
            }
            before = buttons;
        }
        Self { held_at_first, changes }
    }

    /// Yields the buttons of each tick, without end.
    pub fn inputs(&self) -> impl Iterator<Item = Buttons> {
        let mut changes = self.changes.iter().peekable();
        let mut held = self.held_at_first;
        (0..).map(move |tick| {
            while let Some(change) = changes.next_if(|change| change.tick <= tick) {
                held = (held - change.control) | change.held;
            }
            held
        })
    }

    /// Returns the tick of the last change, or 0 if there is none.
    pub fn last_tick(&self) -> u32 {
        self.changes.last().map_or(0, |change| change.tick)
    }

    pub fn timed_count(&self) -> usize {
        self.changes.iter().filter(|change| change.is_timed).count()
    }

    /// Returns the first tick at which this plan and `other` may hold different buttons.
    pub fn first_difference(&self, other: &Self) -> u32 {
        let shared = self.changes.iter().zip(&other.changes).take_while(|(own, other)| own == other).count();
        let next_tick = |plan: &Self| plan.changes.get(shared).map_or(u32::MAX, |change| change.tick);
        next_tick(self).min(next_tick(other))
    }

    /// Says what the finger does in the change `index`.
    pub fn action(&self, index: usize) -> TimedAction {
        let change = self.changes[index];
        if change.held != Buttons::NONE {
            return TimedAction::Press(change.held);
        }
        let earlier = self.changes[..index].iter().rfind(|earlier| earlier.control == change.control);
        TimedAction::Release(earlier.map_or(self.held_at_first & change.control, |earlier| earlier.held))
    }

    /// Returns this plan with the change `index` made `ticks` later, or earlier if that is negative. It pushes along any
    /// change of the same finger that it would overtake. Returns `None` if a change would come before the start.
    pub fn shifted(&self, index: usize, ticks: i32, adaptation: Adaptation) -> Option<Self> {
        let mut changes = self.changes.clone();
        let is_steering = |change: &Change| change.control == HORIZONTAL;
        for (other, change) in changes.iter_mut().enumerate().skip(index) {
            let moves = match adaptation {
                _ if other == index => true,
                Adaptation::ByRhythm => true,
                Adaptation::BySight => false,
                Adaptation::Mixed => is_steering(change) == is_steering(&self.changes[index]),
            };
            if moves {
                change.tick = change.tick.checked_add_signed(ticks)?;
            }
        }
        for control in CONTROLS {
            let of_finger = changes.iter_mut().filter(|change| change.control == control);
            if ticks > 0 {
                let mut earliest = 0;
                for change in of_finger {
                    change.tick = change.tick.max(earliest);
                    earliest = change.tick + 1;
                }
            } else {
                let mut limit = u32::MAX;
                for change in of_finger.rev() {
                    change.tick = change.tick.min(limit.checked_sub(1)?);
                    limit = change.tick;
                }
            }
        }
        Some(self.with_changes(changes))
    }

    /// Returns this plan with every change made `ticks` later.
    pub fn delayed(&self, ticks: u32) -> Self {
        self.with_changes(self.changes.iter().map(|&change| Change { tick: change.tick + ticks, ..change }).collect())
    }

    /// Returns this plan without the change `index`, so that the finger stays as it was until its next change.
    pub fn without(&self, index: usize) -> Self {
        let mut changes = self.changes.clone();
        changes.remove(index);
        self.with_changes(changes)
    }

    /// Returns this plan with the buttons of `control` set to `held` at `tick`.
    pub fn with_change(&self, tick: u32, control: Buttons, held: Buttons) -> Self {
        let mut changes = self.changes.clone();
        changes.retain(|change| (change.tick, change.control) != (tick, control));
        changes.push(Change { tick, control, held, is_timed: true });
        self.with_changes(changes)
    }

    /// Puts `changes` in order, and drops those that change nothing.
    fn with_changes(&self, mut changes: Vec<Change>) -> Self {
        changes.sort_by_key(|change| change.tick);
        let mut held = self.held_at_first;
        changes.retain(|change| {
            let before = held;
            held = (held - change.control) | change.held;
            held != before
        });
        Self { held_at_first: self.held_at_first, changes }
    }
}
