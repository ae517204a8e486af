//! Serde adapters that keep `Arc`s shared. Use them with `#[serde(with = "shared")]`, inside [`with_sharing`].
//!
//! Serde normally writes an `Arc`'s value each time that it meets it. These adapters write it only the first time, and
//! write its number after that. So a tileset's image is stored once, and is shared again when it is read back.

use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The shared values that have been written or read so far.
#[derive(Default)]
struct SeenValues {
    /// A value's number is its index here.
    values: Vec<Arc<dyn Any + Send + Sync>>,
    /// Used only while writing.
    number_by_address: FxHashMap<usize, usize>,
}

// Serde passes no context to an adapter, so the table has to live in the thread.
thread_local!(static SEEN: RefCell<SeenValues> = RefCell::default());

/// The stored form of an `Arc`.
#[derive(Serialize, Deserialize)]
enum Mention<T> {
    /// The value itself, which gets the next number.
    First(T),
    /// The number of a value that came earlier.
    Again(usize),
}

/// Runs `work`, which is one whole serialization or deserialization that uses this module's adapters for `Arc`s.
///
/// The adapters keep a thread-local table of the `Arc`s that they have met. It is cleared afterwards, so that the next
/// file does not refer to values in this one.
pub fn with_sharing<T>(work: impl FnOnce() -> T) -> T {
    let result = work();
    SEEN.take();
    result
}

/// Writes the value in an `Arc` the first time that the `Arc` is met, and only a number that refers to it after that.
pub fn serialize<T: Serialize + Any + Send + Sync, S: Serializer>(
    value: &Arc<T>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let address = Arc::as_ptr(value).addr();
    if let Some(number) = SEEN.with_borrow(|seen| seen.number_by_address.get(&address).copied()) {
        return Mention::<&T>::Again(number).serialize(serializer);
    }
    // The value is numbered after any shared values inside it, because that is the order in which they are read back.
    let written = Mention::First(&**value).serialize(serializer);
    SEEN.with_borrow_mut(|seen| {
        seen.number_by_address.insert(address, seen.values.len());
        seen.values.push(value.clone());
    });
    written
}

/// Writes the value in an `Arc`, or only a reference if an equal value has been written, even from a different `Arc`.
///
/// This stores an image once even if each level has loaded its own copy.
pub fn by_value<T: Serialize + PartialEq + Any + Send + Sync, S: Serializer>(
    value: &Arc<T>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let address = Arc::as_ptr(value).addr();
    SEEN.with_borrow_mut(|seen| {
        if !seen.number_by_address.contains_key(&address)
            && let Some(number) = seen.values.iter().position(|other| other.downcast_ref() == Some(&**value))
        {
            seen.number_by_address.insert(address, number);
        }
    });
    serialize(value, serializer)
}

/// Reads an `Arc` that [`serialize`] wrote. A reference to an earlier value gives a clone of that value's `Arc`.
pub fn deserialize<'de, T: Deserialize<'de> + Any + Send + Sync, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Arc<T>, D::Error> {
    match Mention::<T>::deserialize(deserializer)? {
        Mention::First(value) => {
            let value = Arc::new(value);
            SEEN.with_borrow_mut(|seen| seen.values.push(value.clone()));
            Ok(value)
        }
        Mention::Again(number) => {
            let earlier = SEEN.with_borrow(|seen| seen.values.get(number).cloned());
            let value = earlier.and_then(|value| value.downcast().ok());
            value.ok_or_else(|| D::Error::custom("a shared value is used before it is defined"))
        }
    }
}
