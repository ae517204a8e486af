//! Where a level in play comes from.

/// Why this level is being played, which decides what comes after it.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// By `boxhop play`.
    Alone,
    /// As this stop of the campaign.
    Campaign(usize),
    /// The same, against the search's ghost.
    Race(usize),
    /// As this stop of a three-lives run through its world.
    Trial(usize, Trial),
}

/// What a three-lives run has come to before the present try.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Trial {
    pub deaths: u32,
    pub coins: u32,
    pub assisted: bool,
}

impl Trial {
    pub const LIVES: u32 = 3;
}

impl Origin {
    /// The same, for a level that is now this stop.
    pub fn at(self, stop: usize) -> Self {
        match self {
            Self::Alone => self,
            Self::Campaign(_) => Self::Campaign(stop),
            Self::Race(_) => Self::Race(stop),
            Self::Trial(_, trial) => Self::Trial(stop, trial),
        }
    }

    pub fn stop(self) -> Option<usize> {
        match self {
            Self::Alone => None,
            Self::Campaign(stop) | Self::Race(stop) | Self::Trial(stop, _) => Some(stop),
        }
    }
}
