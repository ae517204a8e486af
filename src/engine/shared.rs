//! For `#[serde(with)]`: what many `Arc`s share, such as a tile's image, is written once and is shared again when read.

use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Default)]
struct Known {
    all: Vec<Arc<dyn Any + Send + Sync>>,
    by_address: FxHashMap<usize, usize>,
}

// Serde passes no state along.
thread_local!(static KNOWN: RefCell<Known> = RefCell::default());

#[derive(Serialize, Deserialize)]
enum Mention<T> {
    First(T),
    Again(usize),
}

/// One writing or reading.
pub fn with_sharing<T>(work: impl FnOnce() -> T) -> T {
    let done = work();
    KNOWN.take();
    done
}

pub fn serialize<T: Serialize + Any + Send + Sync, S: Serializer>(it: &Arc<T>, out: S) -> Result<S::Ok, S::Error> {
    if let Some(number) = KNOWN.with_borrow(|known| known.by_address.get(&Arc::as_ptr(it).addr()).copied()) {
        return Mention::<&T>::Again(number).serialize(out);
    }
    let written = Mention::First(&**it).serialize(out);
    KNOWN.with_borrow_mut(|known| {
        known.by_address.insert(Arc::as_ptr(it).addr(), known.all.len());
        known.all.push(it.clone());
    });
    written
}

/// The same, and what is only equal counts as shared too, as an image is that each level has read for itself.
pub fn by_value<T: Serialize + PartialEq + Any + Send + Sync, S: Serializer>(
    it: &Arc<T>,
    out: S,
) -> Result<S::Ok, S::Error> {
    KNOWN.with_borrow_mut(|Known { all, by_address }| {
        if !by_address.contains_key(&Arc::as_ptr(it).addr()) {
            let equal = all.iter().position(|other| other.downcast_ref() == Some(&**it));
            by_address.extend(equal.map(|number| (Arc::as_ptr(it).addr(), number)));
        }
    });
    serialize(it, out)
}

pub fn deserialize<'a, T: Deserialize<'a> + Any + Send + Sync, D: Deserializer<'a>>(
    from: D,
) -> Result<Arc<T>, D::Error> {
    let mention = Mention::<T>::deserialize(from)?;
    KNOWN.with_borrow_mut(|known| match mention {
        Mention::First(it) => {
            let it = Arc::new(it);
            known.all.push(it.clone());
            Ok(it)
        }
        Mention::Again(number) => known
            .all
            .get(number)
            .and_then(|it| it.clone().downcast().ok())
            .ok_or_else(|| D::Error::custom("not yet read")),
    })
}
