//! The ways in which a level can be played.

/// The number of lives in a three-lives run.
pub const LIVES: u32 = 3;

/// Why a level is being played, which decides what follows it. Each number is an index into the campaign's levels.
#[derive(Clone, Copy, PartialEq)]
pub enum PlayMode {
    /// The level was opened by itself, with `boxhop play`.
    Alone,
    /// The level is being played normally, as part of the campaign.
    Campaign(usize),
    /// The player is racing a ghost of the computer's winning run.
    Race(usize),
    /// The level is part of a run through a whole world on three lives. The totals leave out the current attempt.
    ThreeLives(usize, ThreeLivesTotals),
}

/// The running totals of an attempt to win a whole world on three lives.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ThreeLivesTotals {
    pub deaths: u32,
    pub coins: u32,
    /// Whether any level used rewind, tick stepping or a slower game speed.
    pub assisted: bool,
}

impl PlayMode {
    /// Returns the mode that starts a three-lives run at the campaign's level `level_index`.
    pub fn three_lives_from(level_index: usize) -> Self {
        Self::ThreeLives(level_index, ThreeLivesTotals::default())
    }

    /// Returns this mode with its index into the campaign's levels replaced. [`Self::Alone`] has none, and is
    /// unchanged.
    pub fn with_level_index(self, level_index: usize) -> Self {
        match self {
            Self::Alone => self,
            Self::Campaign(_) => Self::Campaign(level_index),
            Self::Race(_) => Self::Race(level_index),
            Self::ThreeLives(_, totals) => Self::ThreeLives(level_index, totals),
        }
    }

    /// Returns the level's index in the campaign, or `None` if the level was opened by itself.
    pub fn level_index(self) -> Option<usize> {
        match self {
            Self::Alone => None,
            Self::Campaign(index) | Self::Race(index) | Self::ThreeLives(index, _) => Some(index),
        }
    }
}
