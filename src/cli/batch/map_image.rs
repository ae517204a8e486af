//! The image that `--map` writes: the whole level with the results marked on it, above a caption.

use glam::{IVec2, UVec2, Vec2, ivec2, vec2};

use crate::check::playtest::{Finding, FindingKind, Playtest, Slack, TightestTiming};
use crate::check::{CoinVerdict, Report, Survey};
use crate::engine::{Color, Image, Picture, Rect, Text};
use crate::format::encode_png;
use crate::rules::{Area, Buttons, GameState, Problem, Terrain, Tile, pixels, step_with};
use crate::show::overview;
use crate::timeline::Tape;

const VISITED_TINT: Color = Color([70, 220, 130, 80]);
const POSSIBLE_TINT: Color = Color([255, 190, 40, 56]);
const UNREACHABLE_TINT: Color = Color([0, 0, 0, 110]);
const MAGENTA: Color = Color([255, 60, 200, 255]);
const WHITE: Color = Color([255; 4]);
const BLACK: Color = Color([0, 0, 0, 255]);
/// Findings take these colours in turn.
const FINDING_COLORS: [u32; 4] = [0xff9a3c, 0x5ce1ff, 0xd79bff, 0xffe45e];
/// A narrower image is padded to this many pixels, so that its caption fits.
const MIN_WIDTH: u32 = 640;

/// One line of the caption under a map.
pub enum CaptionLine<'a> {
    /// Why no win was found.
    Reason(&'a Report),
    WinningRun {
        ticks: u32,
    },
    EasiestRoute {
        ticks: u32,
    },
    /// The key to the tint of cells that the search visited.
    VisitedKey,
    /// The key to the tint of cells that the search didn't visit and the proof can't rule out.
    PossibleKey,
    /// The key to the tint of cells that are proved to be out of reach.
    UnreachableKey,
    Finding {
        number: usize,
        finding: &'a Finding,
    },
    Timing {
        timing: TightestTiming,
        terrain: &'a Terrain,
    },
    Incomplete,
}

/// A map that is being drawn.
pub struct MapImage<'a> {
    /// The level and the marks on it, in the level's own pixels.
    picture: Picture,
    /// The size of the level in the final image.
    size: UVec2,
    /// The number of image pixels to one level pixel. Marks are divided by it, so that they always have the same size.
    scale: f32,
    caption: Vec<(CaptionLine<'a>, Color)>,
}

impl<'a> MapImage<'a> {
    /// Draws the image for `check --map`: the whole level, with the winning run if there is one. With a `survey`, which
    /// records where the player can and can't get, the cells are tinted to show that.
    pub fn for_check(start: &GameState, report: &'a Report, survey: Option<&Survey>) -> Self {
        let mut map = Self::new(start, headline(report));
        if let Some(survey) = survey {
            map.draw_survey(start, survey);
        }
        if let Some(tape) = report.tape() {
            map.draw_run(start, tape, WHITE, 0);
        }
        map.frame_obstacle(report);
        map
    }

    /// Draws the map for `playtest`: the easiest route or else the winning run, each finding, and the tightest timing.
    pub fn for_playtest(start: &'a GameState, found: &'a Playtest) -> Self {
        let headline = match &found.route {
            Some(route) => CaptionLine::EasiestRoute { ticks: route.ticks() },
            None => headline(&found.report),
        };
        let mut map = Self::new(start, headline);
        if let Some(tape) = found.route.as_ref().or(found.report.tape()) {
            map.draw_run(start, tape, WHITE, 0);
        }
        map.frame_obstacle(&found.report);
        map.draw_findings(&found.findings);
        if let Some(Slack::Tight(_, cell)) = found.slack {
            map.label_cell(cell, "!", WHITE);
        }
        if let Some(timing) = found.tightest_timing() {
            map.caption.push((CaptionLine::Timing { timing, terrain: start.level().terrain() }, WHITE));
        }
        if !found.complete {
            map.caption.push((CaptionLine::Incomplete, WHITE));
        }
        map
    }

    /// Starts a map with a picture of the whole level, and `headline` as the first line of its caption.
    fn new(start: &GameState, headline: CaptionLine<'a>) -> Self {
        let (picture, size, scale) = overview(start);
        Self { picture, size, scale, caption: vec![(headline, WHITE)] }
    }

    /// Draws a magenta frame around the cell that the reason for a verdict is about, if there is one.
    fn frame_obstacle(&mut self, report: &Report) {
        if let Some(cell) = report.cell {
            self.picture.outline(Area::of_cell(cell).rect().grown(6.0 / self.scale), 3.0 / self.scale, MAGENTA);
        }
    }

    /// Tints each cell by what `survey` found: the search visited it, it is proved out of reach, or neither. It also
    /// frames the coins that are out of reach, and adds the key to the tints to the caption.
    fn draw_survey(&mut self, start: &GameState, survey: &Survey) {
        let terrain = start.level().terrain();
        let tint_of = |cell: IVec2| {
            if survey.seen.contains(cell) {
                VISITED_TINT
            } else if terrain.get(cell) != Tile::Solid && survey.allowed.contains(cell) {
                POSSIBLE_TINT
            } else {
                UNREACHABLE_TINT
            }
        };
        // Each stretch of one tint in a row is filled as one rectangle, since a level can have millions of cells.
        for row in 0..terrain.size().y {
            let mut stretch_start = ivec2(0, row);
            for column in 0..terrain.size().x {
                let cell = ivec2(column, row);
                let next = cell + IVec2::X;
                if next.x == terrain.size().x || tint_of(next) != tint_of(cell) {
                    self.picture.fill(Area::of_cell(stretch_start).union(Area::of_cell(cell)).rect(), tint_of(cell));
                    stretch_start = next;
                }
            }
        }
        for &(coin, verdict) in &survey.coins {
            if verdict == CoinVerdict::OutOfReach {
                self.picture.outline(start.entity(coin).body().grown(IVec2::ONE).rect(), 1.0 / self.scale, MAGENTA);
            }
        }
        self.caption.push((CaptionLine::VisitedKey, opaque(VISITED_TINT)));
        self.caption.push((CaptionLine::PossibleKey, opaque(POSSIBLE_TINT)));
        self.caption.push((CaptionLine::UnreachableKey, WHITE));
    }

    /// Draws each finding's run, trap area and number in a colour of its own, and adds the findings to the caption.
    fn draw_findings(&mut self, findings: &'a [Finding]) {
        let color_of = |index: usize| Color::hex(FINDING_COLORS[index % FINDING_COLORS.len()]);
        for (index, finding) in findings.iter().enumerate() {
            if let FindingKind::Trap { cells, .. } = &finding.kind {
                for &cell in cells {
                    self.picture.fill(Area::of_cell(cell).rect(), color_of(index).faded(0.3));
                }
            }
            self.draw_run(&finding.start, &finding.tape, color_of(index), index + 1);
        }
        // The labels come last, so that no run covers them. Findings in the same cell share one label, such as "1,3".
        for (index, finding) in findings.iter().enumerate() {
            let same_cell: Vec<usize> =
                (0..findings.len()).filter(|&other| findings[other].cell == finding.cell).collect();
            if same_cell[0] == index {
                let numbers: Vec<String> = same_cell.iter().map(|other| (other + 1).to_string()).collect();
                self.label_cell(finding.cell, &numbers.join(","), color_of(index));
            }
            self.caption.push((CaptionLine::Finding { number: index + 1, finding }, color_of(index)));
        }
    }

    /// Draws a run as a dot for each tick, with a larger square wherever the buttons change.
    ///
    /// Runs often overlap, so each `lane` is drawn a few pixels higher than the one before.
    fn draw_run(&mut self, start: &GameState, tape: &Tape<Buttons>, color: Color, lane: usize) {
        const LANE_COUNT: usize = 5;
        const LANE_HEIGHT: f32 = 4.0;
        let offset = Vec2::NEG_Y * LANE_HEIGHT * (lane % LANE_COUNT) as f32 / self.scale;
        let mut state = start.clone();
        for buttons in tape.inputs() {
            let width = if buttons == state.buttons() { 2.0 } else { 6.0 };
            let dot = Rect::around(pixels(state.guy().body().centre()) + offset, Vec2::splat(width / self.scale));
            self.picture.fill(dot.grown(1.0 / self.scale), BLACK.faded(0.6));
            self.picture.fill(dot, color);
            state = step_with(&state, buttons);
        }
    }

    /// Draws a frame around `cell` with `label` above it, or below it if the cell is at the top of the image.
    fn label_cell(&mut self, cell: IVec2, label: &str, color: Color) {
        let frame = Area::of_cell(cell).rect().grown(3.0 / self.scale);
        let label_distance = 9.0 / self.scale;
        let is_at_top = frame.min.y < 20.0 / self.scale;
        let label_y = if is_at_top { frame.max.y + label_distance } else { frame.min.y - label_distance };
        let text = Text::centred(vec2(frame.centre().x, label_y), label, BLACK, 1.0 / self.scale);
        self.picture.outline(frame, 3.0 / self.scale, color);
        self.picture.fill(text.area().grown(2.0 / self.scale), color);
        self.picture.write(text);
    }

    /// Lays the map out above its caption, and returns the bytes of a PNG file of both.
    pub fn into_png(self) -> Result<Vec<u8>, Problem> {
        let mut page = Picture::new(self.picture.background);
        page.add_transformed(self.picture, self.scale, Vec2::ZERO);
        let size = add_caption(&mut page, self.size, &self.caption);
        encode_png(&Image::from_picture(&page, size, 1.0)).map_err(|cause| Problem::new(cause.to_string()))
    }
}

/// Returns the first line of a map's caption: the length of the winning run, or else the reason why there is none.
fn headline(report: &Report) -> CaptionLine<'_> {
    match report.tape() {
        Some(tape) => CaptionLine::WinningRun { ticks: tape.ticks() },
        None => CaptionLine::Reason(report),
    }
}

fn opaque(Color([red, green, blue, _]): Color) -> Color {
    Color([red, green, blue, 255])
}

/// Writes `caption` on a black band under the part of `page` that the map fills. Returns the size of the whole page.
fn add_caption(page: &mut Picture, map_size: UVec2, caption: &[(CaptionLine, Color)]) -> UVec2 {
    let width = map_size.x.max(MIN_WIDTH);
    let line_height = Text::CELL.y + 4.0;
    // One character's width is left as a margin on each side.
    let chars_per_line = width as usize / Text::CELL.x as usize - 2;
    let mut lines = Vec::new();
    for (entry, color) in caption {
        for line in textwrap::wrap(&entry.to_string(), chars_per_line) {
            lines.push((line.into_owned(), *color));
        }
    }

    let map_corner = map_size.as_vec2();
    let page_size = vec2(width as f32, map_corner.y + line_height * (lines.len() + 1) as f32);
    page.fill(Rect { min: vec2(0.0, map_corner.y), max: page_size }, BLACK);
    page.fill(Rect { min: vec2(map_corner.x, 0.0), max: page_size }, BLACK);
    for (index, (line, color)) in lines.iter().enumerate() {
        let position = vec2(Text::CELL.x, map_corner.y + line_height * (index as f32 + 0.7));
        page.write(Text::new(position, line, *color));
    }
    page_size.as_uvec2()
}
