//! The ways in which a level is played.

/// Why this level is being played, which decides what comes after it.
#[derive(Clone, Copy, PartialEq)]
pub enum PlayMode {
    /// By `boxhop play`.
    Alone,
    /// As this course of the campaign.
    Campaign(usize),
    /// The same, against the search's ghost.
    Race(usize),
    /// As this course of a three-lives run through its world.
    ThreeLives(usize, Tally),
}

/// What a three-lives run has come to before the present try.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tally {
    pub deaths: u32,
    pub coins: u32,
    pub assisted: bool,
}

impl Tally {
    pub const LIVES: u32 = 3;
}

impl PlayMode {
    /// The same, for a level that is now this course.
    pub fn at(self, course: usize) -> Self {
        match self {
            Self::Alone => self,
            Self::Campaign(_) => Self::Campaign(course),
            Self::Race(_) => Self::Race(course),
            Self::ThreeLives(_, tally) => Self::ThreeLives(course, tally),
        }
    }

    pub fn course(self) -> Option<usize> {
        match self {
            Self::Alone => None,
            Self::Campaign(course) | Self::Race(course) | Self::ThreeLives(course, _) => Some(course),
        }
    }
}
