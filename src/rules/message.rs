//! Something to tell the user, kept as data so that code never has to parse English.

use std::any::Any;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

/// The data of a message: usually an enum with a variant for each thing that can be said.
///
/// boxhop's own details get their English from the `messages` module.
pub trait Detail: Any + fmt::Display + Send + Sync {}

/// The cause of an error, or a note about a level.
///
/// It is made from a [`Detail`], which [`Message::detail`] gives back, or from plain text. Two messages are equal if
/// their texts are.
///
/// ```
/// use boxhop::rules::{Detail, Message};
///
/// struct TooManyFans(usize);
///
/// impl Detail for TooManyFans {}
///
/// impl std::fmt::Display for TooManyFans {
///     fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
///         write!(out, "{} fans are too many", self.0)
///     }
/// }
///
/// let message = Message::from(TooManyFans(9));
/// assert_eq!(message.as_str(), "9 fans are too many");
/// assert!(matches!(message.detail(), Some(TooManyFans(9))));
/// ```
#[derive(Clone)]
pub struct Message {
    text: String,
    detail: Option<Arc<dyn Any + Send + Sync>>,
}

impl Message {
    /// Returns the text to show. To act on a message, use [`Message::detail`] instead.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Returns the data that this message was made from, if it has the type `D`.
    pub fn detail<D: Detail>(&self) -> Option<&D> {
        self.detail.as_deref()?.downcast_ref()
    }
}

impl<D: Detail> From<D> for Message {
    fn from(detail: D) -> Self {
        Self { text: detail.to_string(), detail: Some(Arc::new(detail)) }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, detail: None }
    }
}

impl From<&String> for Message {
    fn from(text: &String) -> Self {
        Self::from(text.clone())
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        Self::from(text.to_owned())
    }
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.text)
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.text, out)
    }
}

impl PartialEq for Message {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Message {}

impl PartialOrd for Message {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Message {
    fn cmp(&self, other: &Self) -> Ordering {
        self.text.cmp(&other.text)
    }
}

/// In JSON, a message is its text.
impl serde::Serialize for Message {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}
