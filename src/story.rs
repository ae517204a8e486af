//! A run, kept whole, for a test to ask what happened in it.

use crate::format::Replay;
use crate::rules::{GameState, Numbers, Problem, states_along};

/// Every state of a run, from its first.
#[derive(Clone, Debug)]
pub struct Story {
    /// One more than its ticks.
    pub states: Vec<GameState>,
}

/// Plays `inputs` from `start`. They are a replay's lines, parted by spaces.
///
/// ```
/// let story = boxhop::play(&boxhop::start("....\n@.o.\n####")?, "20,R 30,J")?;
/// assert_eq!((story.ticks_of("jump"), story.count("coin")), (vec![21], 1));
/// assert!(story.end().guy().grounded);
/// # Ok::<(), boxhop::Problem>(())
/// ```
pub fn play(start: &GameState, inputs: &str) -> Result<Story, Problem> {
    let replay: Replay = inputs.split_whitespace().collect::<Vec<_>>().join("\n").parse()?;
    Ok(Story { states: states_along(start, replay.tape.inputs()).collect() })
}

impl Story {
    /// The last state.
    pub fn end(&self) -> &GameState {
        &self.states[self.states.len() - 1]
    }

    /// The numbers that his ability called `name` has at the end.
    ///
    /// # Panics
    /// If the program has no such ability, so that a slip of the name can't pass a test.
    #[track_caller]
    pub fn ability(&self, name: &str) -> Numbers<'_> {
        let names: Vec<&str> = self.end().level().abilities().iter().map(|learnt| learnt.name).collect();
        assert!(names.contains(&name), "there is no ability `{name}`; there are {names:?}");
        self.end().ability(name)
    }

    /// The name of each [`Cue`](crate::rules::Cue), after its tick.
    pub fn happenings(&self) -> impl Iterator<Item = (u32, &'static str)> {
        let names = |[before, after]: &[GameState; 2]| {
            let tick = after.tick();
            after.cues_since(before).into_iter().map(move |(cue, _)| (tick, cue.name()))
        };
        self.states.array_windows().flat_map(names)
    }

    /// The ticks at which the cue called `name` was given.
    pub fn ticks_of(&self, name: &str) -> Vec<u32> {
        self.happenings().filter(|&(_, cue)| cue == name).map(|(tick, _)| tick).collect()
    }

    /// How often it was.
    pub fn count(&self, name: &str) -> usize {
        self.ticks_of(name).len()
    }
}
