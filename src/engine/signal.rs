//! Values that change over time, and events. Both are plain functions with no state, so they stay right after a rewind.

use std::fmt;
use std::sync::Arc;

/// A value that is a function of an age in ticks, such as a platform's position or a light that blinks.
///
/// ```
/// use boxhop::engine::Behaviour;
///
/// let up = Behaviour::new(|age| age);
/// let down = up.clone().map(|height| 3 - height);
/// let bob = up.switch(3, down).repeat(6);
/// assert_eq!((0..8).map(|age| bob.at(age)).collect::<Vec<_>>(), [0, 1, 2, 3, 2, 1, 0, 1]);
/// ```
#[derive(Clone)]
pub struct Behaviour<T>(Arc<dyn Fn(u32) -> T + Send + Sync>);

impl<T: 'static> Behaviour<T> {
    /// Makes a behaviour from a function that gives the value at each age, in ticks.
    pub fn new(value_at: impl Fn(u32) -> T + Send + Sync + 'static) -> Self {
        Self(Arc::new(value_at))
    }

    /// Returns the behaviour's value `age` ticks after its start.
    pub fn at(&self, age: u32) -> T {
        (self.0)(age)
    }

    /// Returns a behaviour whose value at each age is this one's value passed through `change`.
    pub fn map<U: 'static>(self, change: impl Fn(T) -> U + Send + Sync + 'static) -> Behaviour<U> {
        Behaviour::new(move |age| change(self.at(age)))
    }

    /// Returns a behaviour whose value at each age is the pair of this one's value and `other`'s.
    pub fn zip<U: 'static>(self, other: Behaviour<U>) -> Behaviour<(T, U)> {
        Behaviour::new(move |age| (self.at(age), other.at(age)))
    }

    /// Returns a behaviour that holds this one's first value for `ticks`, and then follows it from the start.
    pub fn delay(self, ticks: u32) -> Self {
        Self::new(move |age| self.at(age.saturating_sub(ticks)))
    }

    /// Returns a behaviour that follows this one for `ticks`, and then follows `next` from its start.
    pub fn switch(self, ticks: u32, next: Self) -> Self {
        Self::new(move |age| if age < ticks { self.at(age) } else { next.at(age - ticks) })
    }

    /// Returns a behaviour that repeats the first `period` ticks of this one for ever.
    pub fn repeat(self, period: u32) -> Self {
        Self::new(move |age| self.at(age % period.max(1)))
    }
}

impl<T> fmt::Debug for Behaviour<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Behaviour").finish_non_exhaustive()
    }
}

/// A function that compares a state with the next one, and says what happened between them, if anything.
type EventDetector<S, T> = dyn Fn(&S, &S) -> Option<T> + Send + Sync;

/// Something that may happen between two consecutive values of a state `S`, such as a landing or a mouse move.
///
/// When it happens, it gives a value of type `T`.
///
/// ```
/// use boxhop::engine::Event;
///
/// let boiled = Event::changed(|&degrees: &i32| degrees >= 100).map(|is_on| if is_on { "whistle" } else { "hush" });
/// assert_eq!(boiled.between(&99, &100), Some("whistle"));
/// assert_eq!(boiled.between(&100, &101), None);
/// ```
pub struct Event<S, T>(Box<EventDetector<S, T>>);

impl<S: 'static, T: 'static> Event<S, T> {
    /// Makes an event from a function that takes the states before and after, and returns `Some` if the event happened.
    pub fn new(detect: impl Fn(&S, &S) -> Option<T> + Send + Sync + 'static) -> Self {
        Self(Box::new(detect))
    }

    /// Makes an event that happens whenever the value that `select` reads from the state changes. It gives the new
    /// value.
    pub fn changed(select: impl Fn(&S) -> T + Send + Sync + 'static) -> Self
    where
        T: PartialEq,
    {
        Self::new(move |before, after| {
            let new_value = select(after);
            (new_value != select(before)).then_some(new_value)
        })
    }

    /// Returns the event's value if it happened between the states `before` and `after`.
    pub fn between(&self, before: &S, after: &S) -> Option<T> {
        (self.0)(before, after)
    }

    /// Returns an event that happens whenever this one does, with its value passed through `change`.
    pub fn map<U: 'static>(self, change: impl Fn(T) -> U + Send + Sync + 'static) -> Event<S, U> {
        Event::new(move |before, after| self.between(before, after).map(&change))
    }
}

impl<S, T> fmt::Debug for Event<S, T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Event").finish_non_exhaustive()
    }
}
