//! Finds the easiest route: the row of hops whose hardest press is easiest. A hop is measured only when it may be needed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, VecDeque};

use super::atlas::{Atlas, Station};
use super::ledges::Ledge;
use super::purse::Purse;
use super::windows::{Care, Window, narrowest};
use super::{EASY, Slack};

pub fn find(atlas: &Atlas, purse: &Purse) -> Slack {
    let (left, share) = (hops_left(atlas), purse.budget().share(2));
    let (mut reached, mut queue, mut hardest) = (BTreeSet::new(), BinaryHeap::new(), Window::EASY);
    // The widest first, and of those that are wide enough, the nearest to the goal.
    let rank = |window: Window, hardest: Window, (from, to): (Station, Station), care: Option<Care>| {
        (window.ticks.min(hardest.ticks), care.is_some(), Reverse(left[&to]), (from, to), care, window.cell.to_array())
    };
    let mut arrived = Some(atlas.arrivals[0].0);
    loop {
        if let Some(from) = arrived.take() {
            if from.0 == Ledge::Goal {
                break;
            }
            reached.insert(from);
            let onward = atlas.hops.range((from, (Ledge::Ground(0), 0))..).take_while(|(ends, _)| ends.0 == from);
            queue.extend(
                onward
                    .filter(|(ends, _)| left.contains_key(&ends.1))
                    .map(|(&ends, _)| rank(Window::EASY, hardest, ends, None)),
            );
        }
        let Some((ticks, _, _, ends, care, cell)) = queue.pop() else { break };
        let window = Window { ticks, cell: cell.into() };
        // Out of time, each hop counts for what a glance gives.
        let is_final =
            care == Some(Care::Thorough) || care.is_some() && (ticks >= hardest.ticks || !purse.allows(share, 0));
        if reached.contains(&ends.1) {
            continue;
        } else if is_final {
            (hardest, arrived) = (std::cmp::min_by_key(hardest, window, |it| it.ticks), Some(ends.1));
            continue;
        }
        let (care, [first, shortest]) = (if care.is_none() { Care::Glance } else { Care::Thorough }, atlas.hops[&ends]);
        let mut best = if care == Care::Thorough { window } else { Window { ticks: 0, ..window } };
        for hop in [shortest, first].into_iter().take(if first.node == shortest.node { 1 } else { 2 }) {
            if best.ticks < hardest.ticks {
                best = std::cmp::max_by_key(narrowest(atlas, hop, ends.1.0, care, purse), best, |it| it.ticks);
            }
        }
        queue.push(rank(best, hardest, ends, Some(care)));
    }
    if hardest.ticks > EASY { Slack::Easy } else { Slack::Tight(hardest.ticks, hardest.cell) }
}

/// How many hops each station is from the goal, if any lead there.
fn hops_left(atlas: &Atlas) -> BTreeMap<Station, u32> {
    let backward: BTreeSet<(Station, Station)> = atlas.hops.keys().map(|&(from, to)| (to, from)).collect();
    let (mut left, mut queue) = (BTreeMap::new(), VecDeque::from([((Ledge::Goal, 0), 0)]));
    while let Some((to, hops)) = queue.pop_front() {
        if let std::collections::btree_map::Entry::Vacant(entry) = left.entry(to) {
            entry.insert(hops);
            let earlier = backward.range((to, (Ledge::Ground(0), 0))..).take_while(|ends| ends.0 == to);
            queue.extend(earlier.map(|ends| (ends.1, hops + 1)));
        }
    }
    left
}
