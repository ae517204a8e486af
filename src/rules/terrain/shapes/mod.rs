//! Terrain that is no whole cell: slopes, half tiles and solids off the grid. It lies behind the same queries as tiles.

mod contact;
mod outline;
mod plain;
mod shape;

use glam::{IVec2, ivec2};
use rustc_hash::FxHashSet;

use crate::rules::terrain::Shapes;
use crate::rules::{Area, Problem, TILE, Terrain, Tile, cell_of};
pub(crate) use contact::{MAX_STEP_HEIGHT, SEAM_TOLERANCE};
pub(in crate::rules) use plain::PlainStep;
pub use shape::Shape;
pub(crate) use shape::{Edge, STEEPEST, max_slope_drop};

/// The most [`Shape`]s in a level.
pub const MAX_SHAPES: usize = 1_000_000;
/// The most cells that they may reach into without filling them, each shape's counted apart.
const MOST_MEMBERS: usize = 4_000_000;
/// The most in one cell, since each is tried in every move there.
const MOST_IN_A_CELL: usize = 1_000;
/// The most cells that they may fill between them.
const MOST_FILLED: usize = 256_000_000;

impl Terrain {
    /// These tiles with `shapes` among them. A cell that they fill becomes a tile. `stepped` is the nearest thing in
    /// whole cells, which is only for showing.
    pub fn with_shapes(mut self, shapes: Vec<Shape>, stepped: Self) -> Result<Self, Problem> {
        Self::check_shape_count(shapes.len())?;
        let (bounds, mut seen) = (self.bounds(), FxHashSet::default());
        let shapes = shapes.into_iter().filter_map(|shape| shape.clipped_to(bounds));
        let shapes: Vec<Shape> = shapes.filter(|&shape| seen.insert(shape)).collect();
        let mut members = self.fill_cells(&shapes)?;
        members.sort_unstable();
        for group in members.chunk_by(|one, next| one.0 == next.0) {
            let cell = self.cell_at(group[0].0);
            if group.len() > MOST_IN_A_CELL && self.get(cell) != Tile::Solid {
                return Err(too_many(&format!("in the cell {cell}"), "1,000 pieces in a cell"));
            }
            self.fill_if_covered(cell, group.iter().map(|&(_, shape)| &shapes[shape as usize]));
        }
        members.retain(|&(cell, _)| self.get(self.cell_at(cell)) != Tile::Solid);
        self.stepped = (!stepped.rows().eq(self.rows()) || !members.is_empty()).then(|| Box::new(stepped));
        if members.is_empty() {
            return Ok(self);
        }

        let (mut all, mut numbers) = (Vec::new(), vec![None; shapes.len()]);
        let mut starts = vec![0; self.size().element_product() as usize + 1];
        let keep = |&(cell, shape): &(u32, u32)| {
            starts[cell as usize + 1] += 1;
            *numbers[shape as usize].get_or_insert_with(|| {
                all.push(shapes[shape as usize]);
                all.len() as u32 - 1
            })
        };
        let members = members.iter().map(keep).collect();
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        if all.iter().any(|shape| shape.material != 0) {
            self.set_material(IVec2::ZERO, self.material(IVec2::ZERO));
        }
        let has_steep = all.iter().any(|shape| shape.top.is_steep() || shape.bottom.is_steep());
        let has_spikes = all.iter().any(|shape| shape.tile == Tile::Spikes);
        self.shapes = Some(Box::new(Shapes { all, members, starts, has_steep, has_spikes }));
        Ok(self)
    }

    /// Fails if a level can't have so many shapes.
    pub(crate) fn check_shape_count(count: usize) -> Result<(), Problem> {
        if count > MAX_SHAPES { Err(too_many("in the level", "a million pieces")) } else { Ok(()) }
    }

    /// Makes a tile of each cell that one shape fills. Gives the index of every other cell with each shape in it.
    fn fill_cells(&mut self, shapes: &[Shape]) -> Result<Vec<(u32, u32)>, Problem> {
        let (mut members, mut filled) = (Vec::new(), 0);
        for (number, shape) in (0..).zip(shapes) {
            // What has no thickness and lies on a grid line is in the cell after it.
            let (first, last) = (shape.bounds.min, (shape.bounds.max - 1).max(shape.bounds.min));
            for column in cell_of(first).x..=cell_of(last).x {
                let strip = Area::of_cell(ivec2(column, 0));
                let rows = cell_of(ivec2(shape.top_over(strip), shape.bottom_over(strip) - 1));
                for cell in (rows.x..=rows.y.max(rows.x)).map(|row| ivec2(column, row)) {
                    let area = Area::of_cell(cell);
                    let whole = if shape.tile == Tile::OneWay { Area::new(area.min, IVec2::X * TILE) } else { area };
                    if shape.tile != Tile::Spikes && shape.covers(whole) {
                        self.paint(cell, shape.tile, shape.material);
                        filled += 1;
                    } else if self.has_cell(cell) {
                        members.push(((cell.y * self.size().x + cell.x) as u32, number));
                    }
                }
                if members.len() > MOST_MEMBERS || filled > MOST_FILLED {
                    return Err(too_many("across the level", "4 million cells cut and 256 million filled"));
                }
            }
        }
        Ok(members)
    }

    /// Makes a tile of `cell` if some of `shapes`, side by side, fill it.
    fn fill_if_covered<'a>(&mut self, cell: IVec2, shapes: impl Iterator<Item = &'a Shape>) {
        let area = Area::of_cell(cell);
        let strip = |shape: &Shape| {
            let [left, right] = [-1, 1].map(|side| shape.extreme_x(side, area));
            let strip = Area { min: area.min.with_x(left), max: area.max.with_x(right) };
            (shape.tile == Tile::Solid && shape.covers(strip)).then_some((left, right, shape.material))
        };
        let mut strips: Vec<_> = shapes.filter_map(strip).collect();
        strips.sort_unstable();
        let extend = |end: i32, &(left, right, _): &(i32, i32, u8)| if left <= end { end.max(right) } else { end };
        if strips.iter().fold(area.min.x, extend) == area.max.x {
            self.paint(cell, Tile::Solid, strips.iter().map(|strip| strip.2).max().unwrap_or(0));
        }
    }

    fn cell_at(&self, index: u32) -> IVec2 {
        ivec2(index as i32 % self.size().x, index as i32 / self.size().x)
    }

    /// The level in whole cells, with its slopes as steps. It is for showing; nothing moves in it.
    pub fn stepped(&self) -> &Self {
        self.stepped.as_deref().unwrap_or(self)
    }

    /// Whether any of it is more than whole cells.
    #[inline]
    pub fn has_shapes(&self) -> bool {
        self.shapes.is_some()
    }

    /// Every shape.
    pub fn shapes(&self) -> &[Shape] {
        self.shapes.as_ref().map_or(&[], |shapes| &shapes.all)
    }

    /// The shapes whose boxes overlap `area`, some of them more than once.
    #[inline(always)]
    pub(crate) fn shapes_near(&self, area: Area) -> impl Iterator<Item = &Shape> {
        let (first, last) = area.cell_span();
        let (first, end, width) = (first.max(IVec2::ZERO), (last + 1).min(self.size()), self.size().x as usize);
        let (all, members, starts) = match &self.shapes {
            Some(shapes) if first.x < end.x => (&shapes.all[..], &shapes.members[..], &shapes.starts[..]),
            _ => Default::default(),
        };
        let (mut rows, mut in_row) = (first.y..if all.is_empty() { 0 } else { end.y }, [].iter());
        std::iter::from_fn(
            #[inline(always)]
            move || {
                loop {
                    if let Some(shape) =
                        in_row.by_ref().map(|&it| &all[it as usize]).find(|it| it.bounds.overlaps(area))
                    {
                        return Some(shape);
                    }
                    let row = rows.next()? as usize * width;
                    in_row =
                        members[starts[row + first.x as usize] as usize..starts[row + end.x as usize] as usize].iter();
                }
            },
        )
    }

    /// Whether there is any such shape that can be stood on.
    #[inline]
    pub(crate) fn has_shaped_ground(&self, area: Area) -> bool {
        self.shapes.is_some() && self.shapes_near(area).any(|shape| shape.tile != Tile::Spikes)
    }

    #[inline(always)]
    pub(in crate::rules) fn may_have_shapes_of(&self, tile: Tile) -> bool {
        self.shapes.as_ref().is_some_and(|shapes| tile != Tile::Spikes || shapes.has_spikes)
    }

    /// Whether `area` overlaps a shape that is `tile`.
    pub(crate) fn touches_shape(&self, area: Area, tile: Tile) -> bool {
        self.shapes_near(area).any(|shape| shape.tile == tile && shape.overlaps(area))
    }

    #[inline]
    pub(crate) fn has_steep_shapes(&self) -> bool {
        self.shapes.as_ref().is_some_and(|shapes| shapes.has_steep)
    }

    /// The character that is most like what is in `cell`.
    pub fn glyph(&self, cell: IVec2) -> char {
        let area = Area::of_cell(cell);
        let parts = self.shapes_near(area).filter_map(|shape| shape.clipped_to(area));
        let Some(Shape { bounds, top, bottom, tile, .. }) = parts.max_by_key(|it| (it.tile, it.bounds.size().x)) else {
            return self.get(cell).glyph();
        };
        // An edge that only runs on through the cell's corner isn't its face.
        let is_face =
            |edge: &Edge| edge.downhill() != 0 && (area.min.y..area.max.y).contains(&edge.y_at(bounds.centre().x, -1));
        match [top, bottom].into_iter().find(is_face) {
            _ if self.get(cell) == Tile::Solid || tile == Tile::Spikes => tile.max(self.get(cell)).glyph(),
            Some(edge) if edge.downhill() < 0 => '/',
            Some(_) => '\\',
            None if tile == Tile::Solid && bounds.min.y >= area.centre().y => '_',
            None => tile.glyph(),
        }
    }
}

fn too_many(place: &str, limit: &str) -> Problem {
    Problem::new(format!(
        "too many shapes {place}; the limit is {limit}. The setting `shapes = false` makes steps of them"
    ))
}
