//! Cuts lines and polygons into [`Shape`]s.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::shape::{Edge, Shape};
use crate::rules::{Problem, Tile};

/// How often one polygon's edges may be looked at. Each is, once for every corner that is in line with it.
const MOST_WORK: usize = 4_000_000;

impl Shape {
    /// A line of no thickness, which is solid, one-way or spikes. An upright line that is one-way is nothing.
    pub fn of_line(from: IVec2, to: IVec2, tile: Tile) -> Option<Self> {
        let (min, max) = (from.min(to), from.max(to));
        if min.x < max.x {
            Some(Self::new(min.x, max.x, Edge::through(from, to), Edge::through(from, to), tile))
        } else {
            (tile != Tile::OneWay).then(|| Self::new(min.x, min.x, Edge::level(min.y), Edge::level(max.y), tile))
        }
    }

    /// The pieces of a polygon, which may be hollow or cross itself, and may go round either way.
    pub fn of_polygon(corners: &[IVec2], tile: Tile) -> Result<Vec<Self>, Problem> {
        let sides = corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(from, to)| from.x != to.x);
        // Each with its first x and its last. The next to begin is last.
        let mut waiting: Vec<_> =
            sides.map(|(&from, &to)| (from.x.min(to.x), from.x.max(to.x), Edge::through(from, to))).collect();
        waiting.sort_unstable_by_key(|&(first, ..)| std::cmp::Reverse(first));
        let mut stops: Vec<i32> = corners.iter().map(|corner| corner.x).collect();
        stops.sort_unstable_by_key(|&x| std::cmp::Reverse(x));
        stops.dedup();

        // From left to right, in strips with no corner inside. A piece goes on for as long as both its edges do.
        let (mut edges, mut pieces, mut work) = (Vec::new(), Vec::<(i32, i32, Edge, Edge)>::new(), 0);
        let mut latest = FxHashMap::<(Edge, Edge), usize>::default();
        while let [.., right, left] = stops[..] {
            edges.retain(|&(_, last, _)| last > left);
            edges.extend(std::iter::from_fn(|| waiting.pop_if(|&mut (first, ..)| first <= left)));
            work += edges.len();
            if work > MOST_WORK {
                let limit = "the limit is 4 million pairs of an edge and a corner above or below it";
                return Err(Problem::new(format!("a polygon is too tangled; {limit}")));
            }
            edges.sort_by(|one, other| one.2.compare_at(other.2, left).then(one.2.compare_at(other.2, right)));
            let is_crossed = edges.windows(2).any(|pair| pair[0].2.compare_at(pair[1].2, right).is_gt());
            if is_crossed && right - left > 1 {
                stops.insert(stops.len() - 1, left.midpoint(right));
                continue;
            }
            stops.pop();
            // Where edges cross, a strip of one unit is left out.
            let mut after = edges.clone();
            after.sort_by(|one, other| one.2.compare_at(other.2, right));
            let pairs = edges.as_chunks().0.iter().zip(after.as_chunks().0).filter(|(pair, later)| pair == later);
            for (&[(.., top), (.., bottom)], _) in pairs {
                match latest.get(&(top, bottom)).map(|&index| &mut pieces[index].1) {
                    Some(end) if *end == left => *end = right,
                    _ => {
                        latest.insert((top, bottom), pieces.len());
                        pieces.push((left, right, top, bottom));
                    }
                }
            }
        }
        Ok(pieces.into_iter().map(|(left, right, top, bottom)| Self::new(left, right, top, bottom, tile)).collect())
    }
}
