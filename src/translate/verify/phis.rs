//! Phis against the edges into their block.

use super::function::{Scratch, not_dominated};
use super::places::{at_instruction, local_name};
use super::{Verifier, require, typing};
use crate::error::{Result, fail};
use crate::translate::model::{BlockId, Body, InstId, Op, TypeId, Value};

/// The edges from each block, by its index, into the block whose phis are being checked.
#[derive(Default)]
pub(super) struct Edges(Vec<Edge>);

#[derive(Clone, Copy, Default)]
struct Edge {
    to: Option<BlockId>,
    count: u32,
    /// The last phi that named the block, with its value and the entries that it may still have.
    named: Option<(InstId, Value, u32)>,
}

impl Edges {
    pub fn reset(&mut self, body: &Body) {
        self.0.clear();
        self.0.resize(body.blocks.len(), Edge::default());
    }
}

impl Verifier<'_> {
    /// Runs when every instruction of the function has been visited.
    pub(super) fn phis(
        &mut self,
        body: &Body,
        block: BlockId,
        scratch: &mut Scratch,
    ) -> Result<()> {
        for from in scratch.cfg.predecessors(block) {
            let edge = &mut scratch.edges.0[from.index()];
            let earlier = if edge.to == Some(block) { edge.count } else { 0 };
            *edge = Edge { to: Some(block), count: earlier + 1, named: None };
        }
        for &phi in
            body.insts_of(block).iter().take_while(|&&inst| matches!(body[inst].op, Op::Phi))
        {
            self.phi_types(body, phi, scratch)
                .and_then(|()| check_edges(body, block, phi, scratch))
                .map_err(|error| at_instruction(error, body, phi))?;
        }
        Ok(())
    }

    #[inline]
    fn phi_types(&mut self, body: &Body, phi: InstId, scratch: &mut Scratch) -> Result<()> {
        for (pair, operands) in body.operands(phi).chunks_exact(2).enumerate() {
            let value = operands[0];
            let ty = match scratch.definitions.find(value).and_then(|definition| definition.ty) {
                Some(ty) => ty,
                None if value.is_constant() => {
                    if scratch.checked_in_full.last() != Some(&phi) {
                        scratch.checked_in_full.push(phi);
                    }
                    self.constant_operand(body, phi, 2 * pair, scratch)?
                }
                None => fail!(Parse, "an operand is no value of the function"),
            };
            if ty != body[phi].ty {
                return Err(typing::misfit(self.module, "phi", body[phi].ty, &[ty, TypeId::LABEL]));
            }
        }
        Ok(())
    }
}

#[inline]
fn check_edges(body: &Body, block: BlockId, phi: InstId, scratch: &mut Scratch) -> Result<()> {
    let edges = scratch.cfg.predecessors(block).len();
    let entries = body.operands(phi).len() / 2;
    require!(entries == edges, "it has {entries} entries for {edges} edges into its block");
    for (value, from) in body.incoming(phi) {
        let edge = &mut scratch.edges.0[from.index()];
        require!(
            edge.to == Some(block),
            "{} does not lead to its block",
            local_name(body, from.into())
        );
        let (earlier, left) = match edge.named {
            Some((last, earlier, left)) if last == phi => (earlier, left),
            _ => (value, edge.count),
        };
        require!(
            left > 0,
            "it has more entries for {} than there are edges",
            local_name(body, from.into())
        );
        require!(earlier == value, "it has two values for {}", local_name(body, from.into()));
        edge.named = Some((phi, value, left - 1));
        let end = scratch.dominators.subtree(from);
        if let Some(used) = value.as_inst()
            && end.len > 0
            && !scratch.definitions.get(used).scope.contains(end.start)
        {
            // The result of an `invoke` exists on its first edge.
            let is_own_edge =
                body.terminator(from) == Some(used) && scratch.cfg.successors(from)[0] == block;
            if !is_own_edge {
                return Err(not_dominated(body, value));
            }
        }
    }
    Ok(())
}
