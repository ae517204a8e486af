//! What can be wrong with a kind's table. `messages::settings::tables` puts it into words.

use std::ops::RangeInclusive;

use crate::rules::Detail;

/// A mistake in a `[kinds.NAME]` table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum TableError {
    /// The kind's name isn't one word, or is too long.
    BadKindName { name: String, max_letters: usize },
    /// The kind's name is that of a tile, or of a kind that is written in Rust.
    NameIsTaken { name: String },
    /// There are more tables than the limit.
    TooManyKinds { limit: usize },
    /// `key` stands beside `states`, but what it means is said by the states themselves.
    BelongsInStates { key: &'static str },
    /// `states` is missing or empty.
    NoStates,
    /// There are more states than the limit.
    TooManyStates { limit: usize },
    /// A state has more clauses than the limit.
    TooManyClauses { limit: usize },
    /// A line doesn't begin with one word and a colon.
    NoStateName,
    /// A line describes `gone`.
    GoneIsBuiltIn,
    /// Two states have the same name, or names that differ only after their first eight letters.
    StateNamedTwice { first: String, second: String },
    /// A state has a second motion.
    TwoMotions,
    /// A state is both `solid` and `oneway`.
    SolidAndOneWay,
    /// A clause has too few words. `usage` shows how it is written.
    TooFewWords { usage: &'static str },
    /// A clause has too many words.
    TooManyWords { usage: &'static str },
    /// A clause that is written as `usage` has something other than a number within `range`.
    BadNumber { usage: &'static str, typed: String, range: RangeInclusive<f64> },
    /// An event has no `-> STATE`.
    EventWithoutArrow { usage: &'static str },
    /// A clause that isn't an event has a `-> STATE`.
    ArrowWithoutEvent { word: String },
    /// An arrow isn't followed by exactly one word.
    NoStateAfterArrow,
    /// `emit` names a kind that has no table.
    EmitsRustKind { name: String },
    /// These kinds emit one another in a circle.
    EmitsItself { kinds: Vec<&'static str> },
    /// With all that it can emit, one thing would need more entities than the limit.
    EmitsTooMany { limit: usize },
    /// `color` is neither a known name nor a code such as `#ff8800`.
    BadColor { names: Vec<&'static str> },
}

impl Detail for TableError {}

/// A part of a kind's table that has no effect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum TableNote {
    /// No chain of exits leads from the first state of `kind` to `state`.
    UnreachableState { kind: &'static str, state: String },
    /// This `event` can never hold in `state`, which would need to be solid or else to move.
    ImpossibleEvent { kind: &'static str, state: String, event: &'static str },
    /// The first state has clauses that act when an exit leads to it, and none does.
    ActionsNeverDone { kind: &'static str, state: String },
}

impl Detail for TableNote {}
