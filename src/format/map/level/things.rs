//! Places the start and the things of a map, on terrain that has been laid.

use std::{collections::BTreeSet, sync::Arc};

use glam::{DVec2, IVec2};

use super::places::{area_within, out_of_the_ground, to_area};
use super::portals;
use super::provenance::{PieceLocation, PlacedPiece};
use crate::format::legend::{Legend, Role};
use crate::format::map::model::{EditorMap, MapLayer, OutlineForm, Piece, PropertyValue, round_to_game_units};
use crate::format::map::roles::decision::{RoleDecision, RoleDecisions, RoleReason};
use crate::format::map::roles::fitting::Fitter;
use crate::format::map::roles::{namesakes, parameters};
use crate::format::map::{grid::CellPaint, words::PORTAL};
use crate::format::text;
use crate::rules::{Area, FilePosition, Given, Kind, Kinds, LevelSpec, Problem, TILE, Terrain, Thing, Tile};

pub struct Placer<'a> {
    pub spec: LevelSpec,
    fitter: Fitter<'a>,
    legend: &'a Legend,
    /// The feet of each start that is marked. The first is used.
    pub starts: Vec<IVec2>,
    /// The ids of the objects that are portals.
    portals: BTreeSet<&'a str>,
    /// About the layer at hand.
    pub remarks: BTreeSet<String>,
    pub actors: Vec<PlacedPiece>,
}

impl<'a> Placer<'a> {
    pub fn new(
        map: &'a EditorMap,
        decided: &RoleDecisions<'a>,
        legend: &'a Legend,
        kinds: &'a Kinds,
    ) -> Result<Self, Problem> {
        let portals = decided.iter().flatten().filter(|it| it.role.name() == PORTAL);
        let portals = portals.filter_map(|it| Some(&*it.piece.object.as_ref()?.id)).collect();
        let (spec, fitter) = (LevelSpec::new(&map.name, Terrain::new(1, 1)?), Fitter::new(map, kinds));
        Ok(Self { spec, fitter, legend, portals, remarks: BTreeSet::new(), actors: Vec::new(), starts: Vec::new() })
    }

    /// What a piece makes of its cells, if it is terrain.
    pub fn paint_of(&mut self, decision: &RoleDecision, layer: &FilePosition) -> Result<Option<CellPaint>, Problem> {
        let Some(tile) = decision.tile(self.fitter.kinds) else { return Ok(None) };
        let Some(kind) = self.fitter.kinds.get(decision.role.name()).filter(|kind| kind.tile().is_some()) else {
            return Ok((tile != Tile::Empty).then_some(CellPaint { tile, material: 0 }));
        };
        let thing = self.thing(decision, kind, decision.piece.object.as_ref().map_or(layer, |object| &object.place))?;
        Ok(Some(CellPaint { tile, material: self.spec.intern_material(&thing)? }))
    }

    pub fn layer(&mut self, number: usize, layer: &MapLayer, decisions: &[RoleDecision]) -> Result<(), Problem> {
        let kinds = self.fitter.kinds;
        let is_placed = |decision: &&RoleDecision| decision.tile(kinds).is_none();
        for (index, decision) in decisions.iter().enumerate().filter(|(_, it)| is_placed(it)) {
            let Some(object) = &decision.piece.object else { continue };
            let (min, max) = object.bounds();
            self.place(
                decision,
                round_to_game_units(min),
                round_to_game_units(max),
                &object.place,
                (number, PieceLocation::Object(index)),
            )?;
        }
        if !decisions.iter().any(|decision| is_placed(&decision)) {
            return Ok(());
        }
        for (piece, min, max) in layer.filled_cells().filter(|&(piece, ..)| is_placed(&&decisions[piece])) {
            self.place(&decisions[piece], min, max, &layer.labels[0].place, (number, PieceLocation::of_cell(min)))?;
        }
        Ok(())
    }

    fn place(
        &mut self,
        decision: &RoleDecision,
        min: DVec2,
        max: DVec2,
        place: &FilePosition,
        (layer, locator): (usize, PieceLocation),
    ) -> Result<(), Problem> {
        let Some(area) = area_within(&self.spec.terrain, min, max) else {
            self.remark(decision.role.name(), "lies outside the map, and is dropped");
            return Ok(());
        };
        let (Role::Thing { .. }, Some(kind)) = (&decision.role, self.fitter.kinds.get(decision.role.name())) else {
            if self.spec.start.is_none() || decision.piece.object.is_some() {
                self.actors.push(PlacedPiece { layer, locator, thing: None });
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
        let mut thing = self.thing(decision, kind, place)?;
        thing.area = match &decision.piece.object {
            Some(line) if line.form == OutlineForm::Line && kind.name() == "saw" => {
                let size = Given::of(&thing).size("size", IVec2::splat(TILE))?;
                Area::new(to_area(&self.spec.terrain, line.points[0], line.points[0]).min - size / 2, size)
            }
            Some(line) if line.form == OutlineForm::Line && kind.parameters().contains(&"path") => {
                to_area(&self.spec.terrain, line.points[0], line.points[0] + 1.0)
            }
            _ if kind.parameters().contains(&"size") && min != max => to_area(&self.spec.terrain, min, max),
            _ if kind.name() == "goal" => area,
            _ => out_of_the_ground(&self.spec.terrain, area),
        };
        if kind.name() == PORTAL && !decision.given_by_legend().contains_key("to") {
            self.aim_portal(decision.piece, &mut thing)?;
        }
        self.actors.push(PlacedPiece { layer, locator, thing: Some((thing.kind.clone(), thing.area)) });
        self.spec.add(thing)
    }

    /// The piece as a thing that is yet to be given its area.
    ///
    /// A class that names a kind was meant for this game, so its mistakes are errors. Any other object was drawn for
    /// another, where a `speed` may well be in pixels.
    fn thing(&mut self, decision: &RoleDecision, kind: &Kind, place: &FilePosition) -> Result<Thing, Problem> {
        let entry = if let RoleReason::LegendKey(key) = decision.reason { self.legend.get(key) } else { None };
        let is_asked_for = |name: &str| entry.is_some_and(|entry| entry.parameter_sources.contains_key(name));
        let may_drop = |name: &str| {
            !is_asked_for(name)
                && (decision.reason != RoleReason::KindName || namesakes::is_parameter(kind.name(), name))
        };
        let fit = self.fitter.fit(decision.piece, kind, decision.given_by_legend(), may_drop);
        for (name, problem) in fit.left_out {
            if !may_drop(&name) {
                return Err(problem);
            }
            self.remarks.insert(format!("a property is left out: {}", problem.cause));
        }
        Ok(Thing {
            parameters: Arc::new(fit.parameters),
            glyph: text::default_glyph(kind.name()),
            key: entry.map(|entry| entry.key.as_str().into()),
            place: Some(place.clone()),
            ..Thing::new(kind.name(), Area::of_cell(IVec2::ZERO))
        })
    }

    /// Makes a portal whose `to` was drawn, and not typed, bring the guy out on his feet.
    fn aim_portal(&mut self, piece: &Piece, portal: &mut Thing) -> Result<(), Problem> {
        let (terrain, given) = (&self.spec.terrain, Given::of(portal).offset("to", [0.0; 2])?);
        if piece.property("to").is_none_or(|to| matches!(to.values[..], [PropertyValue::Text(_), ..])) {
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
