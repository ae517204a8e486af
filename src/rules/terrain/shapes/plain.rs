//! Nearly every step on a slope is plain: nothing is near but solid ground that rises or falls as a slope may. One look
//! at the shapes settles it, where a walk takes several sweeps to come to the same place.

use glam::IVec2;

use super::max_slope_drop;
use crate::rules::{Area, Axis, Passing, Terrain, Tile};

pub struct PlainStep {
    /// How far down it leads.
    pub drop: i32,
    /// How much further down the slope goes on to his front, if that was asked for and it does.
    pub to_toe: Option<i32>,
}

impl Terrain {
    /// Where a short `step` takes `body`, if it stands on a slope and the step is plain.
    #[inline(always)]
    pub(in crate::rules) fn plain_step(&self, body: Area, step: i32, minds_toe: bool) -> Option<PlainStep> {
        let (ahead, feet, most) = (body.along(Axis::X, step), body.max.y, max_slope_drop(step));
        let deepest = if minds_toe { max_slope_drop(body.size().x) } else { 0 };
        let swept = body.union(ahead).grown(IVec2::Y * (most + 1));
        let front = if step > 0 { ahead.max.x - 1 } else { ahead.min.x };
        let toe = Area::new(ahead.min.with_x(front), IVec2::ONE);
        let (mut floor, mut under_toe, mut downhill, mut has_no_hole) = (i32::MAX, i32::MAX, None, false);
        for shape in self.shapes_near(Area { max: swept.max + IVec2::Y * deepest, ..swept }) {
            let top = |it: Area| if shape.bounds.overlaps_along(Axis::X, it) { shape.top_over(it) } else { i32::MAX };
            let (now, next) = (top(body), top(ahead));
            if shape.tile != Tile::Solid || now < feet || self.has_steep_shapes() && shape.top.is_steep() {
                return None;
            }
            (floor, has_no_hole) = (floor.min(next), has_no_hole || now.max(next) <= feet + most);
            downhill = if now == feet { downhill.max(Some(shape.top.downhill() == step.signum())) } else { downhill };
            if minds_toe {
                under_toe = under_toe.min(top(toe));
            }
        }
        let is_downhill = downhill.filter(|_| has_no_hole && floor >= feet - most && step.abs() < body.size().x)?;
        let to_toe = Some(under_toe - floor).filter(|&depth| depth == 0 || is_downhill && depth <= deepest);

        // No tile can be in the way unless he comes into a new cell.
        let ((first, last), (new_first, new_last)) = (body.cell_span(), ahead.along(Axis::Y, floor - feet).cell_span());
        if first.cmple(new_first).all() && new_last.cmple(last).all() {
            return Some(PlainStep { drop: floor - feet, to_toe });
        }
        let drop = self.sweep_cells(ahead.along(Axis::Y, -most), Axis::Y, floor - feet + most, Passing::Nothing) - most;
        let is_clear =
            drop == floor - feet && self.is_free_of_cells(Area { max: swept.max.with_y(feet - most), ..swept });
        is_clear.then_some(PlainStep { drop, to_toe })
    }
}
