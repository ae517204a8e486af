//! Finds the easiest route: the row of hops whose hardest press is easiest. A hop is measured only when it may be needed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::atlas::{Hop, ReachabilityGraph, Station};
use super::findings::{EASY_WINDOW_TICKS, Slack};
use super::ledges::Ledge;
use super::pilot::Care;
use super::purse::PlaytestBudget;
use super::windows::{Window, narrowest};
use crate::check::budget::Budget;

/// The window of each hop that has been measured, by its node.
type Measured = BTreeMap<(u32, Care), Window>;

/// The slack, and the hops of that route, each with the station that it leads to. Nothing if there is no time to glance at them.
pub fn find(atlas: &mut ReachabilityGraph, purse: &PlaytestBudget) -> Option<(Slack, Vec<(Hop, Station)>)> {
    let (share, mut measured) = (purse.budget().time_share(2), Measured::new());
    loop {
        let (hardest, hops) = widest(atlas, &mut measured, purse, share)?;
        if hardest.ticks > EASY_WINDOW_TICKS {
            return Some((Slack::Easy, hops));
        } else if !(purse.allows(share, 0) && atlas.look_closely(hardest.cell)) {
            return Some((Slack::Tight(hardest.ticks, hardest.cell), hops));
        }
    }
}

/// The route whose narrowest window is widest, after that window.
fn widest(
    atlas: &ReachabilityGraph,
    measured: &mut Measured,
    purse: &PlaytestBudget,
    share: Budget,
) -> Option<(Window, Vec<(Hop, Station)>)> {
    let left = atlas.hops_left();
    let (mut reached, mut queue, mut hardest) = (BTreeSet::new(), BinaryHeap::new(), Window::EASY);
    // The widest first, and of those that are wide enough, the nearest to the goal.
    let rank = |window: Window, hardest: Window, (from, to): (Station, Station), care: Option<Care>| {
        (window.ticks.min(hardest.ticks), care.is_some(), Reverse(left[&to]), (from, to), care, window.cell.to_array())
    };
    let (mut came_from, mut best_hops) = (BTreeMap::new(), BTreeMap::new());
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
        // Out of its share of the budget, each hop counts for what a glance gives.
        let is_final =
            care == Some(Care::Thorough) || care.is_some() && (ticks >= hardest.ticks || !purse.allows(share, 0));
        if reached.contains(&ends.1) {
            continue;
        } else if is_final {
            (hardest, arrived) = (std::cmp::min_by_key(hardest, window, |it| it.ticks), Some(ends.1));
            came_from.insert(ends.1, (best_hops[&ends], ends.0));
            continue;
        }
        purse.budget().for_proof().poll().ok()?;
        let mut measure = |hop: Hop, care| {
            *measured.entry((hop.node, care)).or_insert_with(|| narrowest(atlas, hop, ends.1.0, care, purse))
        };
        let (mut best, mut its_hop) = (Window { ticks: 0, ..window }, atlas.hops[&ends][0]);
        for &hop in atlas.hops[&ends].iter().take(if care.is_none() { 1 } else { usize::MAX }) {
            let found = if best.ticks < hardest.ticks { measure(hop, Care::Glance) } else { break };
            if found.ticks > best.ticks {
                (best, its_hop) = (found, hop);
            }
        }
        if care.is_some() && best.ticks < hardest.ticks {
            best = std::cmp::max_by_key(measure(its_hop, Care::Thorough), best, |it| it.ticks);
        }
        let care = if care.is_none() { Care::Glance } else { Care::Thorough };
        best_hops.insert(ends, its_hop);
        queue.push(rank(best, hardest, ends, Some(care)));
    }
    let (mut hops, mut to) = (Vec::new(), (Ledge::Goal, 0));
    while let Some(&(hop, from)) = came_from.get(&to) {
        hops.push((hop, std::mem::replace(&mut to, from)));
    }
    hops.reverse();
    Some((hardest, hops))
}
