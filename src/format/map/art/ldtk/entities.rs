//! How an entity's tile fills its box, in each of LDtk's render modes.

use glam::{DVec2, dvec2};

use crate::engine::ImageRegion;
use crate::format::map::editors::node::DocumentNode;
use crate::format::map::limits::Quota;
use crate::rules::Problem;

/// Along one axis: a stretch of the tile, and the stretch of the box that it is drawn over. Each is a start and a length.
#[derive(Clone, Copy)]
struct Span {
    tile: [f64; 2],
    drawn: [f64; 2],
}

/// The slices to draw of `cut`, each with its corner and size in a box of `size`.
pub fn slices(
    cut: &ImageRegion,
    size: DVec2,
    pivot: DVec2,
    definition: Option<&DocumentNode>,
    tiles: &mut Quota,
) -> Result<Vec<(ImageRegion, DVec2, DVec2)>, Problem> {
    let mode = definition.map_or(Ok(String::new()), |it| it.text("tileRenderMode"))?;
    let borders = definition.map(|it| it.list("nineSliceBorders", &[])).transpose()?.into_iter().flatten();
    let borders: Vec<f64> = borders.take(4).map(|it| it.as_number("nineSliceBorders")).collect::<Result<_, _>>()?;
    let [top, right, bottom, left] = borders.try_into().unwrap_or_default();
    let (size, fit) = (size.max(DVec2::ZERO), size / cut.size);
    if matches!(mode.as_str(), "Repeat" | "NineSlice") {
        // Before the work: a middle may be as little as one pixel.
        let middle = if mode == "Repeat" { cut.size } else { cut.size - dvec2(left + right, top + bottom) };
        tiles.spend((size / middle.max(DVec2::ONE) + 2.0).element_product() as u64)?;
    }
    let [across, down] = [(0, [left, right]), (1, [top, bottom])].map(|(axis, borders)| {
        let (tile, side, pivot) = (cut.size[axis], size[axis], pivot[axis]);
        let scaled = |scale: f64, shown: f64| {
            vec![Span { tile: [(tile - shown / scale) * pivot, shown / scale], drawn: [(side - shown) * pivot, shown] }]
        };
        match mode.as_str() {
            "Stretch" => scaled(fit[axis], side),
            "Cover" => scaled(fit.max_element(), side),
            "FullSizeCropped" => scaled(1.0, tile.min(side)),
            "FullSizeUncropped" => scaled(1.0, tile),
            "Repeat" => sliced(tile, side, [0.0; 2]),
            "NineSlice" => sliced(tile, side, borders),
            _ => scaled(fit.min_element(), tile * fit.min_element()),
        }
    });
    let slice = |x: &Span, y: &Span| {
        let [corner, size] = [0, 1].map(|it| dvec2(x.tile[it], y.tile[it]));
        let cut = ImageRegion { image: cut.image.clone(), corner: cut.corner + corner, size };
        (cut, dvec2(x.drawn[0], y.drawn[0]), dvec2(x.drawn[1], y.drawn[1]))
    };
    Ok(down.iter().flat_map(|y| across.iter().map(move |x| slice(x, y))).collect())
}

/// The two ends as they are, and the middle repeated between them.
fn sliced(tile: f64, side: f64, borders: [f64; 2]) -> Vec<Span> {
    let [first, last] = borders.map(|border| border.min(side / 2.0).max(0.0));
    let middle = (tile - borders[0] - borders[1]).max(1.0);
    let copy = |from: f64, to: f64, length: f64| Span { tile: [from, length], drawn: [to, length] };
    let starts = (0..).map(|count| first + f64::from(count) * middle).take_while(|&start| start < side - last);
    let middles = starts.map(|start| copy(borders[0], start, middle.min(side - last - start)));
    let ends = [copy(0.0, 0.0, first), copy(tile - last, side - last, last)];
    middles.chain(ends).filter(|span| span.drawn[1] > 0.0).collect()
}
