//! Cuts lines and polygons into [`Shape`]s.

use std::cmp::Reverse;

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{Edge, Shape};
use crate::rules::terrain::TerrainError;
use crate::rules::{Problem, Tile};

/// The most pairs of a side and a vertical strip that it crosses, in one polygon. It bounds the time to cut it up.
const MAX_SIDE_VISITS: usize = 4_000_000;

/// A side of a polygon that isn't vertical.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Side {
    left: i32,
    right: i32,
    edge: Edge,
}

/// A part of a polygon's inside, between two of its sides.
struct Trapezoid {
    left: i32,
    right: i32,
    top: Edge,
    bottom: Edge,
}

/// The trapezoids of a polygon, collected from left to right.
#[derive(Default)]
struct Trapezoids {
    all: Vec<Trapezoid>,
    /// For a top and a bottom, the index of the latest trapezoid between them.
    latest_between: FxHashMap<(Edge, Edge), usize>,
}

impl Trapezoids {
    /// Adds `trapezoid`, or widens an earlier one that it continues with the same top and bottom.
    fn add(&mut self, trapezoid: Trapezoid) {
        let edges = (trapezoid.top, trapezoid.bottom);
        if let Some(&index) = self.latest_between.get(&edges)
            && self.all[index].right == trapezoid.left
        {
            self.all[index].right = trapezoid.right;
            return;
        }
        self.latest_between.insert(edges, self.all.len());
        self.all.push(trapezoid);
    }

    /// Adds the trapezoids in which a polygon covers the vertical strip from the x `left` to the x `right`. `sides` are
    /// the polygon's sides that cross the strip, sorted from the top down by their height at `left`.
    fn add_strip(&mut self, sides: &[Side], left: i32, right: i32) {
        let mut sides_at_right = sides.to_vec();
        sides_at_right.sort_by(|one, other| one.edge.compare_at(other.edge, right));
        // The inside lies between the first side and the second, between the third and the fourth, and so on.
        for (pair, pair_at_right) in sides.chunks_exact(2).zip(sides_at_right.chunks_exact(2)) {
            // Sides that cross here bound no trapezoid. The strip is then only one unit wide, and is left out.
            if pair == pair_at_right {
                self.add(Trapezoid { left, right, top: pair[0].edge, bottom: pair[1].edge });
            }
        }
    }
}

impl Shape {
    /// Makes a line of no thickness that is solid, one-way or spikes. Returns `None` for a vertical one-way line, which
    /// could never be stood on.
    pub fn of_line(from: IVec2, to: IVec2, tile: Tile) -> Option<Self> {
        let min = from.min(to);
        let max = from.max(to);
        if min.x < max.x {
            let edge = Edge::through(from, to);
            Some(Self::new(min.x, max.x, edge, edge, tile))
        } else if tile == Tile::OneWay {
            None
        } else {
            Some(Self::new(min.x, min.x, Edge::level(min.y), Edge::level(max.y), tile))
        }
    }

    /// Cuts the polygon with these `corners` into shapes. It may be concave, may cross itself, and may go round either way.
    ///
    /// How it works:
    ///
    /// 1. A vertical line sweeps from left to right, and stops at each corner. Between two stops lies a strip.
    /// 2. The sides that cross the strip are sorted from the top. Each pair of them bounds a piece of the inside.
    /// 3. If two sides cross within the strip, it is halved, until the crossing is in a strip one unit wide.
    /// 4. A piece that has the same top and bottom as one in the previous strip is joined to it.
    pub fn of_polygon(corners: &[IVec2], tile: Tile) -> Result<Vec<Self>, Problem> {
        // Both lists are used as stacks, with the leftmost item last.
        let mut upcoming_sides = non_vertical_sides(corners);
        upcoming_sides.sort_unstable_by_key(|side| Reverse(side.left));
        let mut stops: Vec<i32> = corners.iter().map(|corner| corner.x).collect();
        stops.sort_unstable_by_key(|&x| Reverse(x));
        stops.dedup();

        let mut sides: Vec<Side> = Vec::new();
        let mut side_visits = 0;
        let mut trapezoids = Trapezoids::default();
        while let [.., right, left] = stops[..] {
            sides.retain(|side| side.right > left);
            while let Some(side) = upcoming_sides.pop_if(|side| side.left <= left) {
                sides.push(side);
            }
            side_visits += sides.len();
            if side_visits > MAX_SIDE_VISITS {
                return Err(Problem::new(TerrainError::PolygonTooTangled));
            }

            sides.sort_by(|one, other| {
                one.edge.compare_at(other.edge, left).then(one.edge.compare_at(other.edge, right))
            });
            let has_crossing = sides.windows(2).any(|pair| pair[0].edge.compare_at(pair[1].edge, right).is_gt());
            if has_crossing && right - left > 1 {
                stops.insert(stops.len() - 1, left.midpoint(right));
            } else {
                trapezoids.add_strip(&sides, left, right);
                stops.pop();
            }
        }
        let to_shape = |piece: Trapezoid| Self::new(piece.left, piece.right, piece.top, piece.bottom, tile);
        Ok(trapezoids.all.into_iter().map(to_shape).collect())
    }
}

/// Returns the sides of the polygon with these `corners`, without the vertical ones.
fn non_vertical_sides(corners: &[IVec2]) -> Vec<Side> {
    let mut sides = Vec::new();
    for (index, &from) in corners.iter().enumerate() {
        let to = corners[(index + 1) % corners.len()];
        if from.x != to.x {
            sides.push(Side { left: from.x.min(to.x), right: from.x.max(to.x), edge: Edge::through(from, to) });
        }
    }
    sides
}
