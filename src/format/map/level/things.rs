//! Places the start and the things of a map, once its terrain has been laid.

use std::{collections::BTreeSet, sync::Arc};

use glam::{DVec2, IVec2};

use super::areas::{area_from_cells, area_inside_map, trim_to_surface};
use super::notes::{LayerNote, LayerNotes};
use super::portals;
use super::provenance::{PieceLocation, PlacedPiece};
use crate::format::legend::{Legend, Role};
use crate::format::map::grid::CellPaint;
use crate::format::map::model::{EditorMap, MapLayer, OutlineForm, Piece, PropertyValue, round_to_game_units};
use crate::format::map::roles::decision::{RoleDecision, RoleDecisions, RoleReason};
use crate::format::map::roles::fitting::ParameterFitter;
use crate::format::map::roles::{ambiguous_names, parameters};
use crate::format::map::words::{GOAL, PORTAL};
use crate::format::text;
use crate::rules::{Area, FilePosition, Given, Kind, Kinds, LevelSpec, Problem, TILE, Terrain, Thing, Tile};

/// Fills a level with the start, the things and the materials that a map's pieces stand for.
pub struct ThingPlacer<'a> {
    /// The level so far. Its terrain is a placeholder, which the caller must replace before any layer is placed.
    pub spec: LevelSpec,
    /// The position of the player's feet at each start that is marked. The first is the one that is used.
    pub starts: Vec<IVec2>,
    /// The pieces that have been placed.
    pub placements: Vec<PlacedPiece>,
    kinds: &'a Kinds,
    legend: &'a Legend,
    fitter: ParameterFitter<'a>,
    /// The ids of the objects that are portals.
    portal_ids: BTreeSet<&'a str>,
}

/// One object, or one painted cell, that is to be placed.
struct DrawnPiece<'a> {
    decision: &'a RoleDecision<'a>,
    /// The top left corner of its box, in cells.
    min: DVec2,
    /// The bottom right corner of its box, in cells.
    max: DVec2,
    /// Where it is defined in the map's file.
    place: &'a FilePosition,
    layer_index: usize,
    location: PieceLocation,
}

impl<'a> ThingPlacer<'a> {
    /// Creates a placer, with an empty level, for the pieces of `map` that have the `decided` roles.
    pub fn new(
        map: &'a EditorMap,
        decided: &RoleDecisions<'a>,
        legend: &'a Legend,
        kinds: &'a Kinds,
    ) -> Result<Self, Problem> {
        let portals = decided.iter().flatten().filter(|decision| decision.role.name() == PORTAL);
        let portal_objects = portals.filter_map(|decision| decision.piece.object.as_ref());
        Ok(Self {
            spec: LevelSpec::new(&map.name, Terrain::new(1, 1)?),
            starts: Vec::new(),
            placements: Vec::new(),
            kinds,
            legend,
            fitter: ParameterFitter::new(map, kinds),
            portal_ids: portal_objects.map(|object| object.id.as_str()).collect(),
        })
    }

    /// Returns the terrain that each piece (each object or different tile) of `layer` fills its cells with. It is
    /// `None` for a piece that isn't terrain, such as a coin.
    ///
    /// A kind of terrain, such as ice, is also added to the level's list of materials, and the result holds its number
    /// there. `notes` receives any of its properties that had to be dropped.
    pub fn terrain_paints(
        &mut self,
        layer: &MapLayer,
        decisions: &[RoleDecision],
        notes: &mut LayerNotes,
    ) -> Result<Vec<Option<CellPaint>>, Problem> {
        let mut paints = Vec::with_capacity(decisions.len());
        for decision in decisions {
            let terrain_kind = self.kinds.get(decision.role.name()).filter(|kind| kind.tile().is_some());
            paints.push(match (decision.tile(self.kinds), terrain_kind) {
                (Some(tile), Some(kind)) => {
                    let place = decision.piece.object.as_ref().map_or(&layer.labels[0].place, |object| &object.place);
                    let thing = self.make_thing(decision, kind, place, notes)?;
                    Some(CellPaint { tile, material: self.spec.intern_material(&thing)? })
                }
                (None | Some(Tile::Empty), _) => None,
                (Some(tile), None) => Some(CellPaint { tile, material: 0 }),
            });
        }
        Ok(paints)
    }

    /// Adds to the level each object and each painted cell of `layer` that is the start or a thing.
    pub fn place_layer(
        &mut self,
        layer_index: usize,
        layer: &MapLayer,
        decisions: &[RoleDecision],
        notes: &mut LayerNotes,
    ) -> Result<(), Problem> {
        let is_placed: Vec<bool> = decisions.iter().map(|decision| decision.tile(self.kinds).is_none()).collect();
        if !is_placed.contains(&true) {
            return Ok(());
        }
        for (index, decision) in decisions.iter().enumerate().filter(|&(index, _)| is_placed[index]) {
            let Some(object) = &decision.piece.object else { continue };
            let (min, max) = object.bounds();
            let drawn = DrawnPiece {
                decision,
                min: round_to_game_units(min),
                max: round_to_game_units(max),
                place: &object.place,
                layer_index,
                location: PieceLocation::Object(index),
            };
            self.place(&drawn, notes)?;
        }
        for (index, min, max) in layer.filled_cells().filter(|&(index, ..)| is_placed[index]) {
            let drawn = DrawnPiece {
                decision: &decisions[index],
                min,
                max,
                place: &layer.labels[0].place,
                layer_index,
                location: PieceLocation::of_cell(min),
            };
            self.place(&drawn, notes)?;
        }
        Ok(())
    }

    /// Adds a `drawn` piece to the level as the start or as a thing. One that lies outside the map only gets a note.
    fn place(&mut self, drawn: &DrawnPiece, notes: &mut LayerNotes) -> Result<(), Problem> {
        let decision = drawn.decision;
        let Some(area) = area_inside_map(&self.spec.terrain, drawn.min, drawn.max) else {
            notes.insert(LayerNote::ThingOutsideMap { role: decision.role.name() });
            return Ok(());
        };
        let kind = match decision.role {
            Role::Thing { kind, .. } => self.kinds.get(kind),
            _ => None,
        };
        // Terrain is never placed here, so a piece that is of no kind is the player's start.
        let Some(kind) = kind else {
            self.place_start(drawn, area.standing_cell(), notes);
            return Ok(());
        };
        let mut thing = self.make_thing(decision, kind, drawn.place, notes)?;
        thing.area = self.area_of_thing(drawn, kind, &thing, area)?;
        if kind.name() == PORTAL && !decision.legend_parameters().contains_key("to") {
            self.aim_portal(decision.piece, &mut thing, notes)?;
        }
        let kind_and_area = Some((thing.kind.clone(), thing.area));
        self.placements.push(PlacedPiece { layer: drawn.layer_index, locator: drawn.location, thing: kind_and_area });
        self.spec.add(thing)
    }

    /// Makes `cell`, where the marker `drawn` stands, the player's start.
    ///
    /// If the level already has a start, or was joined from rooms and the cell isn't in the first, this adds to `notes`
    /// instead.
    fn place_start(&mut self, drawn: &DrawnPiece, cell: IVec2, notes: &mut LayerNotes) {
        // A marker that is recorded here has its picture hidden. That goes for every object, but for a painted tile
        // only while the level has no start.
        if self.spec.start.is_none() || drawn.decision.piece.object.is_some() {
            self.placements.push(PlacedPiece { layer: drawn.layer_index, locator: drawn.location, thing: None });
        }
        if self.spec.terrain.room_at(cell).is_some_and(|room| room > 0) {
            notes.insert(LayerNote::StartInLaterRoom);
            return;
        }
        // One start may be painted with several neighbouring tiles, which don't count as separate starts.
        let feet = Area::of_cell(cell).feet();
        if self.starts.last().is_none_or(|last| (feet - last).abs().max_element() > TILE) {
            self.starts.push(feet);
        }
        if self.spec.start.is_none() {
            self.spec.start = Some(cell);
        } else {
            notes.insert(LayerNote::ExtraStart);
        }
    }

    /// Returns the box that a `thing` of this `kind` occupies in the level, worked out from how it was `drawn` in the
    /// map.
    ///
    /// `area_in_map` is the drawn box, cut to fit inside the map. Most things get that, less any of it that is sunk
    /// into the ground.
    fn area_of_thing(
        &self,
        drawn: &DrawnPiece,
        kind: &Kind,
        thing: &Thing,
        area_in_map: Area,
    ) -> Result<Area, Problem> {
        let terrain = &self.spec.terrain;
        if let Some(line) = &drawn.decision.piece.object
            && line.form == OutlineForm::Line
        {
            // A thing that was drawn as its own path begins at the line's first point.
            if kind.name() == "saw" {
                let size = Given::of(thing).size("size", IVec2::splat(TILE))?;
                let centre = area_from_cells(terrain, line.points[0], line.points[0]).min;
                return Ok(Area::new(centre - size / 2, size));
            }
            if kind.parameters().contains(&"path") {
                return Ok(area_from_cells(terrain, line.points[0], line.points[0] + 1.0));
            }
        }
        if kind.parameters().contains(&"size") && drawn.min != drawn.max {
            // Its size is that of the whole box, so it may reach outside the map.
            Ok(area_from_cells(terrain, drawn.min, drawn.max))
        } else if kind.name() == GOAL {
            Ok(area_in_map)
        } else {
            Ok(trim_to_surface(terrain, area_in_map))
        }
    }

    /// Creates a thing of `kind`, with the properties of the tile or object in `decision` as its parameters. The caller
    /// must still set its area. `place` is where the map's file defines it.
    ///
    /// If the piece's class is the kind's name, it was probably drawn for boxhop, so a bad property is an error. Any
    /// other piece may have been drawn for another game, where a `speed` might be in pixels, so a bad property is
    /// dropped with a note.
    fn make_thing(
        &mut self,
        decision: &RoleDecision,
        kind: &Kind,
        place: &FilePosition,
        notes: &mut LayerNotes,
    ) -> Result<Thing, Problem> {
        let legend_entry = match &decision.reason {
            RoleReason::LegendKey(key) => self.legend.get(key),
            _ => None,
        };
        // A property that the legend asks for is never dropped. One that other games may mean differently may be
        // dropped, whatever the class.
        let may_drop = |name: &str| {
            let legend_asks_for_it = legend_entry.is_some_and(|entry| entry.parameter_sources.contains_key(name));
            let is_meant_for_boxhop =
                decision.reason == RoleReason::KindName && !ambiguous_names::is_ambiguous_parameter(kind.name(), name);
            !legend_asks_for_it && !is_meant_for_boxhop
        };
        let fitted = self.fitter.fit(decision.piece, kind, decision.legend_parameters(), may_drop);
        for dropped in fitted.dropped {
            if !may_drop(&dropped.name) {
                return Err(dropped.problem);
            }
            notes.insert(LayerNote::PropertyRejected(dropped.problem.cause));
        }
        Ok(Thing {
            parameters: Arc::new(fitted.parameters),
            glyph: text::default_glyph(kind.name()),
            key: legend_entry.map(|entry| entry.key.as_str().into()),
            place: Some(place.clone()),
            ..Thing::new(kind.name(), Area::of_cell(IVec2::ZERO))
        })
    }

    /// Adjusts the box and the `to` of a `portal` so that the player comes out standing at the exit that was drawn.
    ///
    /// `piece` is the portal in the map. If its `to` was typed as numbers, the portal is left as it is.
    fn aim_portal(&self, piece: &Piece, portal: &mut Thing, notes: &mut LayerNotes) -> Result<(), Problem> {
        let terrain = &self.spec.terrain;
        let drawn_offset = Given::of(portal).offset("to", [0.0; 2])?;
        if piece.property("to").is_none_or(|to| matches!(to.values.first(), Some(PropertyValue::Text(_)))) {
            return Ok(());
        }
        let offset = if let Some(exit) = portals::find_exit(piece, &self.fitter.objects)
            && let Some(exit_area) = portals::exit_area(terrain, exit)
        {
            portal.area = portals::extend_down_to_ground(terrain, portal.area);
            // From a larger portal, the player could come out beside the other one, and step straight back into it.
            let smaller_size = portal.area.size().min(exit_area.size());
            if self.portal_ids.contains(exit.id.as_str()) && smaller_size != portal.area.size() {
                portal.area = portal.area.standing(smaller_size);
                notes.insert(LayerNote::PortalShrunk);
            }
            exit_area.feet() - portal.area.feet()
        } else {
            portals::raise_offset_out_of_ground(terrain, portal.area, drawn_offset)
        };
        if offset != IVec2::ZERO
            && let Some(to) = Arc::make_mut(&mut portal.parameters).get_mut("to")
        {
            to.value = parameters::vector_value(offset.as_dvec2() / f64::from(TILE));
        }
        Ok(())
    }
}
