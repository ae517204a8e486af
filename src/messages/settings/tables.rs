//! The mistakes in a `[kinds.NAME]` table, and the notes about one.

use std::fmt::{self, Display, Formatter};

use crate::kinds::{TableError, TableNote};
use crate::messages::phrases::list;

impl Display for TableError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::BadKindName { name, max_letters } => {
                write!(out, "`{name}` can't be a kind's name; use one word of at most {max_letters} letters")
            }
            Self::NameIsTaken { name } => write!(out, "`{name}` is already a kind or a tile; give yours another name"),
            Self::TooManyKinds { limit } => write!(out, "a level can have at most {limit} tables under `[kinds]`"),
            Self::BelongsInStates { key } => {
                let advice = match *key {
                    "speed" => "give a state a motion with its speed, such as `walk 3`",
                    "health" => "give it one state for each hit that it can take, each with `hit -> NEXT`",
                    _ => "give a state the motion `fall`",
                };
                write!(out, "a kind has no `{key}`; {advice}")
            }
            Self::NoStates => {
                write!(out, "a kind needs `states`, with one line for each, such as `walk: walk 3, hurts`")
            }
            Self::TooManyStates { limit } => write!(out, "a kind can have at most {limit} states"),
            Self::TooManyClauses { limit } => write!(out, "a state can have at most {limit} clauses"),
            Self::NoStateName => write!(out, "begin the line with its state's name and a colon, as in `sleep: hurts`"),
            Self::GoneIsBuiltIn => {
                write!(
                    out,
                    "`gone` is built in, and can have no clauses; name this state otherwise, and end it with `after 0 -> gone`"
                )
            }
            Self::StateNamedTwice { first, second } if first == second => {
                write!(out, "there is already a state called `{first}`; put all of a state's clauses on one line")
            }
            Self::StateNamedTwice { first, second } => {
                write!(
                    out,
                    "`{first}` and `{second}` are too alike; states must differ within their first eight letters"
                )
            }
            Self::TwoMotions => write!(out, "a state can have only one motion; give this one a state of its own"),
            Self::SolidAndOneWay => write!(out, "a state can be `solid` or `oneway`, but not both"),
            Self::TooFewWords { usage } => write!(out, "something is missing here; write it as `{usage}`"),
            Self::TooManyWords { usage } => {
                write!(out, "write this as `{usage}`, with a comma before the next clause")
            }
            Self::BadNumber { usage, typed, range } => {
                write!(out, "in `{usage}`, `{typed}` must be a number from {} to {}", range.start(), range.end())
            }
            Self::EventWithoutArrow { usage } => write!(out, "say which state this leads to, as in `{usage} -> STATE`"),
            Self::ArrowWithoutEvent { word } => {
                write!(out, "`{word}` isn't an event, so it can't lead to a state; is a comma missing after it?")
            }
            Self::NoStateAfterArrow => {
                write!(out, "put one state's name after `->`, and a comma before the next clause")
            }
            Self::EmitsRustKind { name } => {
                write!(out, "`{name}` can't be emitted; only a ready kind or one from `[kinds]` can")?;
                if name == "coin" { write!(out, ". To give a coin, write just `coin`") } else { Ok(()) }
            }
            Self::EmitsItself { kinds } => {
                write!(out, "a kind can't emit itself, even through others: {}", kinds.join(" emits "))
            }
            Self::EmitsTooMany { limit } => {
                write!(out, "one thing and all that it emits can number at most {limit}; lower `most`")
            }
            Self::BadColor { names } => {
                write!(out, "must be a code such as \"#ff8800\", or {}", list(names.iter(), "or"))
            }
        }
    }
}

impl Display for TableNote {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::UnreachableState { kind, state } => {
                write!(
                    out,
                    "no exit leads from the first state of `{kind}` to its state `{state}`, so that is never used"
                )
            }
            Self::ImpossibleEvent { kind, state, event } => {
                let lack = if *event == "stood" { "is neither `solid` nor `oneway`" } else { "has no motion" };
                write!(out, "`{event}` never holds in the state `{state}` of `{kind}`, which {lack}")
            }
            Self::ActionsNeverDone { kind, state } => write!(
                out,
                "`set`, `emit`, `coin` and the like are done when an exit leads to their state, and none leads to `{state}` \
                 of `{kind}`; move them to a later state"
            ),
        }
    }
}
