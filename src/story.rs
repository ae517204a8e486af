//! Plays a run and keeps every state of it, so that a test can ask what happened.

use crate::format::Replay;
use crate::rules::{GameState, Numbers, Problem, states_along};

/// Every state of a run, as [`play`] returns it.
#[derive(Clone, Debug)]
pub struct Story {
    /// The starting state, followed by the state after each tick.
    pub states: Vec<GameState>,
}

/// Plays `inputs` from the state `start`, and returns every state on the way.
///
/// The inputs are the lines of a replay, separated by spaces. For example, `"20,R 30,J"` holds right for 20 ticks, and
/// then jump for 30.
///
/// ```
/// let story = boxhop::play(&boxhop::start("....\n@.o.\n####")?, "20,R 30,J")?;
/// assert_eq!(story.ticks_of("jump"), [21]);
/// assert_eq!(story.count("coin"), 1);
/// assert!(story.end().guy().grounded);
/// # Ok::<(), boxhop::Problem>(())
/// ```
pub fn play(start: &GameState, inputs: &str) -> Result<Story, Problem> {
    let lines: Vec<&str> = inputs.split_whitespace().collect();
    let replay: Replay = lines.join("\n").parse()?;
    Ok(Story { states: states_along(start, replay.tape.inputs()).collect() })
}

impl Story {
    /// Returns the last state of the run.
    pub fn end(&self) -> &GameState {
        &self.states[self.states.len() - 1]
    }

    /// Returns the integer variables that the ability called `name` keeps, such as a count of dashes used, as they are
    /// in the last state of the run.
    ///
    /// # Panics
    /// If the program has no such ability, so that a misspelt name can't make a test pass.
    #[track_caller]
    pub fn ability(&self, name: &str) -> Numbers<'_> {
        let names: Vec<&str> = self.end().level().abilities().iter().map(|ability| ability.name).collect();
        assert!(names.contains(&name), "there is no ability `{name}`; there are {names:?}");
        self.end().ability(name)
    }

    /// Returns the tick and the name of every [`Cue`](crate::rules::Cue) in the run, in order. A cue is an event that the
    /// player hears or sees, such as "jump" or "coin".
    pub fn happenings(&self) -> impl Iterator<Item = (u32, &'static str)> {
        self.states.array_windows().flat_map(|[before, after]| {
            after.cues_since(before).into_iter().map(move |(cue, _)| (after.tick(), cue.name()))
        })
    }

    /// Returns the ticks of the run at which the cue called `name` was given. A cue is an event such as "jump" or
    /// "coin".
    pub fn ticks_of(&self, name: &str) -> Vec<u32> {
        self.happenings().filter(|&(_, cue)| cue == name).map(|(tick, _)| tick).collect()
    }

    /// Returns how many times the cue called `name` was given in the run. A cue is an event such as "jump" or "coin".
    pub fn count(&self, name: &str) -> usize {
        self.ticks_of(name).len()
    }
}
