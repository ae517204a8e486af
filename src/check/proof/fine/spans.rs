//! Sets of heights.

use smallvec::SmallVec;

/// Every y from one to another, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub top: i32,
    pub bottom: i32,
}

impl Span {
    #[inline]
    pub fn new(top: i32, bottom: i32) -> Self {
        Self { top, bottom }
    }

    #[inline]
    pub fn has(self, y: i32) -> bool {
        self.top <= y && y <= self.bottom
    }

    #[inline]
    pub fn within(self, other: Self) -> Option<Self> {
        Some(Self::new(self.top.max(other.top), self.bottom.min(other.bottom))).filter(|it| it.top <= it.bottom)
    }
}

/// Spans that don't touch, from the top down.
#[derive(Clone, Default)]
pub struct Spans(SmallVec<[Span; 2]>);

impl Spans {
    /// Those that don't end above `y`.
    #[inline(always)]
    fn rest(&self, y: i32) -> &[Span] {
        let mut rest = &self.0[..];
        if rest.len() > 8 {
            return &rest[rest.partition_point(|it| it.bottom < y)..];
        }
        while let [first, others @ ..] = rest
            && first.bottom < y
        {
            rest = others;
        }
        rest
    }

    #[inline]
    pub fn round(&self, y: i32) -> Option<Span> {
        self.rest(y).first().copied().filter(|it| it.top <= y)
    }

    /// The parts of `span` that are in the set.
    #[inline]
    pub fn inside(&self, span: Span) -> impl Iterator<Item = Span> {
        self.rest(span.top).iter().map_while(move |it| it.within(span))
    }

    /// Calls `visit` with each part of `span` that isn't.
    #[inline(always)]
    pub fn outside(&self, span: Span, mut visit: impl FnMut(Span)) {
        let mut top = span.top;
        for known in self.rest(top) {
            if known.top > span.bottom {
                break;
            } else if known.top > top {
                visit(Span::new(top, known.top - 1));
            }
            top = known.bottom + 1;
        }
        if top <= span.bottom {
            visit(Span::new(top, span.bottom));
        }
    }

    #[inline(always)]
    pub fn add(&mut self, span: Span) {
        match &mut self.0[..] {
            [] => self.0.push(span),
            [only] if span.top <= only.bottom + 1 && only.top <= span.bottom + 1 => {
                *only = Span::new(only.top.min(span.top), only.bottom.max(span.bottom));
            }
            _ => self.add_among_others(span),
        }
    }

    fn add_among_others(&mut self, span: Span) {
        let first = self.0.len() - self.rest(span.top - 1).len();
        let count = self.0[first..].iter().take_while(|it| it.top <= span.bottom + 1).count();
        if count == 0 {
            return self.0.insert(first, span);
        }
        self.0[first] = Span::new(span.top.min(self.0[first].top), span.bottom.max(self.0[first + count - 1].bottom));
        if count > 1 {
            self.0.drain(first + 1..first + count);
        }
    }

    /// Adds `span`, and calls `visit` with each part of it that is new.
    #[inline(always)]
    pub fn learn(&mut self, span: Span, mut visit: impl FnMut(Span)) {
        let mut is_new = false;
        self.outside(span, |new| {
            is_new = true;
            visit(new);
        });
        if is_new {
            self.add(span);
        }
    }

    /// What is left of this without `other`.
    pub fn without(&self, other: &Self) -> Self {
        let mut left = Self::default();
        self.0.iter().for_each(|&span| other.outside(span, |part| left.0.push(part)));
        left
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Span> {
        self.0.iter().copied()
    }
}

impl FromIterator<Span> for Spans {
    fn from_iter<T: IntoIterator<Item = Span>>(spans: T) -> Self {
        let mut all = Self::default();
        spans.into_iter().for_each(|span| all.add(span));
        all
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn they_act_as_a_set_of_numbers(added in prop::collection::vec((0..200, 0..6), 0..40)) {
            let numbers = |span: Span| span.top..=span.bottom;
            let (mut spans, mut plain) = (Spans::default(), BTreeSet::new());
            for span in added.into_iter().map(|(top, more)| Span::new(top, top + more)) {
                let (known, new): (Vec<i32>, Vec<i32>) = numbers(span).partition(|y| plain.contains(y));
                prop_assert_eq!(Vec::from_iter(spans.inside(span).flat_map(numbers)), known);
                let mut learnt = Vec::new();
                spans.learn(span, |part| learnt.extend(numbers(part)));
                prop_assert_eq!(learnt, new);
                plain.extend(numbers(span));
                prop_assert!(spans.iter().flat_map(numbers).eq(plain.iter().copied()));
                prop_assert!(spans.0.windows(2).all(|pair| pair[0].bottom + 1 < pair[1].top));
            }
        }
    }
}
