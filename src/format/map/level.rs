//! From a map whose pieces have roles to a level: first the terrain, then the start and the things that stand on it.

use std::{collections::BTreeSet, sync::Arc};

use glam::{DVec2, IVec2};

use super::art::{Actor, Mark, Reading};
use super::fitting::Fitter;
use super::grid::{Paint, tidy};
use super::model::{Item, Layer, Map, Piece, Shape};
use super::places::{area_within, out_of_the_ground, to_area};
use super::portals::{self, PORTAL};
use super::roles::{self, Cast, Casting, Reason};
use super::{doubts, infinite, namesakes, notes, parameters, terrain};
use crate::format::{
    legend::{Legend, Role},
    settings::Settings,
    text,
};
use crate::rules::{Area, Given, Kind, Kinds, LevelSpec, Place, Problem, Room, TILE, Terrain, Thing, Tile};

/// The level, and what its art must know of how it was made.
pub fn spec<'a>(map: &'a Map, settings: &Settings, kinds: &Kinds) -> Result<(LevelSpec, Reading<'a>), Problem> {
    let settings = &settings.in_rooms(&map.names());
    let cast = roles::cast(map, &settings.legend, kinds);
    spec_of(map, &cast, settings, kinds).or_else(|problem| {
        // Another game's ground may be all of class `Crate`.
        let by_words = roles::cast_without_namesakes(map, &settings.legend, kinds);
        let pairs = cast.iter().flatten().zip(by_words.iter().flatten());
        let changed: BTreeSet<&str> =
            pairs.filter(|(one, other)| one.role.name() != other.role.name()).map(|(it, _)| &*it.piece.class).collect();
        let Some(Ok((mut spec, reading))) = (!changed.is_empty()).then(|| spec_of(map, &by_words, settings, kinds))
        else {
            return Err(problem);
        };
        let (classes, cause) = (notes::listed(changed), problem.cause.split([':', ';']).next().unwrap_or_default());
        spec.notes
            .insert(0, format!("things of class {classes} are guessed by their words; as kinds they give: {cause}"));
        Ok((spec, reading))
    })
}

fn spec_of<'a>(
    map: &'a Map,
    cast: &Cast,
    settings: &Settings,
    kinds: &Kinds,
) -> Result<(LevelSpec, Reading<'a>), Problem> {
    let is_portal = |casting: &&Casting| casting.role.name() == PORTAL;
    let mut placer = Placer {
        spec: LevelSpec::new(&map.name, Terrain::new(1, 1)?),
        fitter: Fitter::new(map, kinds),
        portals: cast
            .iter()
            .flatten()
            .filter(is_portal)
            .filter_map(|it| Some(&*it.piece.object.as_ref()?.id))
            .collect(),
        remarks: BTreeSet::new(),
        actors: Vec::new(),
        starts: Vec::new(),
        legend: &settings.legend,
    };
    let (mut remarks, mut paints) = (Vec::new(), Vec::new());
    for (layer, castings) in map.layers.iter().zip(cast) {
        let of_layer = castings.iter().map(|casting| placer.paint_of(casting, &layer.headings[0].place));
        paints.push(of_layer.collect::<Result<Vec<_>, _>>()?);
        remarks.push(std::mem::take(&mut placer.remarks));
    }
    let has_opened;
    (placer.spec.terrain, has_opened) = terrain::lay(map, cast, &paints, settings, kinds, &mut remarks)?;
    if !map.rooms.is_empty() {
        let rooms = map.rooms.iter().map(|room| Room { name: room.map.name.clone(), area: room.area() });
        placer.spec.terrain.divide(rooms.collect())?;
    }
    for (number, ((layer, castings), remarks)) in map.layers.iter().zip(cast).zip(&mut remarks).enumerate() {
        placer.layer(number, layer, castings)?;
        remarks.append(&mut placer.remarks);
    }
    let mut notes = notes::all(map, cast, &remarks, &settings.legend, kinds);
    notes.extend(has_opened.then(|| "a ladder that is painted right through a floor opens it".into()));
    let mut doubts = doubts::of_things(map, cast, kinds);
    let is_marked = !cast.iter().flatten().any(super::rivals::is_a_doubtful_start);
    doubts.extend(doubts::of_start(if is_marked { &placer.starts } else { &[] }).filter(|_| !settings.has_start()));
    let spec = settings.clone().apply(LevelSpec { notes, doubts, ..placer.spec })?;
    let spec = match map.origin {
        Some(origin) => infinite::under_open_sky(spec, origin, kinds)?,
        None => spec,
    };
    let is_touched = |paint: &Option<Paint>| paint.is_some_and(|it| it.tile > Tile::Decor || it.material != 0);
    let terrain = paints.iter().map(|paints| paints.iter().map(is_touched).collect()).collect();
    Ok((spec, Reading { map, terrain, actors: placer.actors }))
}

struct Placer<'a> {
    spec: LevelSpec,
    fitter: Fitter<'a>,
    legend: &'a Legend,
    /// The feet of each start that is marked. The first is used.
    starts: Vec<IVec2>,
    /// The ids of the objects that are portals.
    portals: BTreeSet<&'a str>,
    /// About the layer at hand.
    remarks: BTreeSet<String>,
    actors: Vec<Actor>,
}

impl Placer<'_> {
    /// What a piece makes of its cells, if it is terrain.
    fn paint_of(&mut self, casting: &Casting, layer: &Place) -> Result<Option<Paint>, Problem> {
        let Some(tile) = casting.tile(self.fitter.kinds) else { return Ok(None) };
        let Some(kind) = self.fitter.kinds.get(casting.role.name()).filter(|kind| kind.tile().is_some()) else {
            return Ok((tile != Tile::Empty).then_some(Paint { tile, material: 0 }));
        };
        let thing = self.thing(casting, kind, casting.piece.object.as_ref().map_or(layer, |object| &object.place))?;
        Ok(Some(Paint { tile, material: self.spec.material_of(&thing)? }))
    }

    fn layer(&mut self, number: usize, layer: &Layer, castings: &[Casting]) -> Result<(), Problem> {
        let kinds = self.fitter.kinds;
        let is_placed = |casting: &&Casting| casting.tile(kinds).is_none();
        for (index, casting) in castings.iter().enumerate().filter(|(_, it)| is_placed(it)) {
            let Some(object) = &casting.piece.object else { continue };
            let (min, max) = object.bounds();
            self.place(casting, tidy(min), tidy(max), &object.place, (number, Mark::Object(index)))?;
        }
        if !castings.iter().any(|casting| is_placed(&casting)) {
            return Ok(());
        }
        for (piece, min, max) in layer.cells().filter(|&(piece, ..)| is_placed(&&castings[piece])) {
            self.place(&castings[piece], min, max, &layer.headings[0].place, (number, Mark::of_cell(min)))?;
        }
        Ok(())
    }

    fn place(
        &mut self,
        casting: &Casting,
        min: DVec2,
        max: DVec2,
        place: &Place,
        (layer, mark): (usize, Mark),
    ) -> Result<(), Problem> {
        let Some(area) = area_within(&self.spec.terrain, min, max) else {
            self.remark(casting.role.name(), "lies outside the map, and is dropped");
            return Ok(());
        };
        let (Role::Thing { .. }, Some(kind)) = (&casting.role, self.fitter.kinds.get(casting.role.name())) else {
            if self.spec.start.is_none() || casting.piece.object.is_some() {
                self.actors.push(Actor { layer, mark, thing: None });
            }
            if self.spec.terrain.room_at(area.standing_cell()).is_some_and(|room| room > 0) {
                self.remark("start", "in another room than the first is left out");
                return Ok(());
            }
            let feet = Area::of_cell(area.standing_cell()).feet();
            // A start may be drawn with several tiles.
            let is_apart = self.starts.last().is_none_or(|last| (feet - last).abs().max_element() > TILE);
            self.starts.extend(is_apart.then_some(feet));
            match self.spec.start {
                None => self.spec.start = Some(area.standing_cell()),
                Some(_) => self.remark("start", "after the first is left out"),
            }
            return Ok(());
        };
        let mut thing = self.thing(casting, kind, place)?;
        thing.area = match &casting.piece.object {
            Some(line) if line.shape == Shape::Line && kind.name() == "saw" => {
                let size = Given::of(&thing).size("size", IVec2::splat(TILE))?;
                Area::new(to_area(&self.spec.terrain, line.points[0], line.points[0]).min - size / 2, size)
            }
            Some(line) if line.shape == Shape::Line && kind.parameters().contains(&"path") => {
                to_area(&self.spec.terrain, line.points[0], line.points[0] + 1.0)
            }
            _ if kind.parameters().contains(&"size") && min != max => to_area(&self.spec.terrain, min, max),
            _ if kind.name() == "goal" => area,
            _ => out_of_the_ground(&self.spec.terrain, area),
        };
        if kind.name() == PORTAL && !casting.given_by_legend().contains_key("to") {
            self.aim_portal(casting.piece, &mut thing)?;
        }
        self.actors.push(Actor { layer, mark, thing: Some((thing.kind.clone(), thing.area)) });
        self.spec.add(thing)
    }

    /// The piece as a thing that is yet to be given its area.
    ///
    /// A class that names a kind was meant for this game, so its mistakes are errors. Any other object was drawn for
    /// another, where a `speed` may well be in pixels.
    fn thing(&mut self, casting: &Casting, kind: &Kind, place: &Place) -> Result<Thing, Problem> {
        let entry = if let Reason::Key(key) = casting.reason { self.legend.get(key) } else { None };
        let is_asked_for = |name: &str| entry.is_some_and(|entry| entry.fields.contains_key(name));
        let may_drop = |name: &str| {
            !is_asked_for(name) && (casting.reason != Reason::Kind || namesakes::is_parameter(kind.name(), name))
        };
        let fit = self.fitter.fit(casting.piece, kind, casting.given_by_legend(), may_drop);
        for (name, problem) in fit.left_out {
            if !may_drop(&name) {
                return Err(problem);
            }
            self.remarks.insert(format!("a property is left out: {}", problem.cause));
        }
        Ok(Thing {
            parameters: Arc::new(fit.parameters),
            glyph: text::usual_glyph(kind.name()),
            key: entry.map(|entry| entry.key.as_str().into()),
            place: Some(place.clone()),
            ..Thing::new(kind.name(), Area::of_cell(IVec2::ZERO))
        })
    }

    /// Makes a portal whose `to` was drawn, and not typed, bring the guy out on his feet.
    fn aim_portal(&mut self, piece: &Piece, portal: &mut Thing) -> Result<(), Problem> {
        let (terrain, given) = (&self.spec.terrain, Given::of(portal).offset("to", [0.0; 2])?);
        if piece.property("to").is_none_or(|to| matches!(to.items[..], [Item::Text(_), ..])) {
            return Ok(());
        }
        let exit = portals::exit_of(piece, &self.fitter.objects);
        let to = match exit.and_then(|exit| Some((exit, portals::exit_area(terrain, exit)?))) {
            Some((exit, area)) => {
                portal.area = portals::down_to_the_ground(terrain, portal.area);
                // Were he to come out beside a portal and not in it, his next step would take him back.
                if self.portals.contains(&*exit.id) && portal.area.size().cmpgt(area.size()).any() {
                    portal.area = portal.area.standing(portal.area.size().min(area.size()));
                    self.remarks.insert("a portal is made no larger than the portal that it leads to".into());
                }
                area.feet() - portal.area.feet()
            }
            None => portals::clear_of_the_ground(terrain, portal.area, given),
        };
        if to != IVec2::ZERO {
            let to = parameters::pair(to.as_dvec2() / f64::from(TILE));
            Arc::make_mut(&mut portal.parameters).entry("to".into()).and_modify(|given| given.value = to);
        }
        Ok(())
    }

    fn remark(&mut self, role: &str, what: &str) {
        self.remarks.insert(["a ", role, " ", what].concat());
    }
}
