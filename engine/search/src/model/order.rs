//! Orders of statements, for sketches that do not follow the source's.
//!
//! Commuting statements as a rule would give the e-graph a class for every subset. Instead a few whole orders are
//! drawn from the graph of dependences, and the search cuts blocks along one of them.

use super::{Mention, Model};
use optitrust_rules::loops::{Direction, Oracle, Question};
use petgraph::{
    Direction::Incoming,
    algo::has_path_connecting,
    graphmap::DiGraphMap,
    visit::{Dfs, Walker},
};
use std::collections::BTreeSet;

/// Ranks for the statements that put the mentioned ones in the sketch's order. The first also clears the statements
/// that are in other loops out of each sketched nest, and the second all that the sketch does not mention.
pub fn orders(model: &Model, mentions: &[Mention], oracle: &dyn Oracle) -> Vec<Vec<usize>> {
    let mentioned: Vec<usize> = mentions.iter().map(|mention| mention.statement).collect();
    let (Some(&first), Some(&last)) = (mentioned.iter().min(), mentioned.iter().max()) else { return vec![] };
    let graph = dependence_graph(model, first..last + 1, oracle);

    // Statements that stand next to each other in a block of the sketch.
    let neighbours = mentions.windows(2).filter(|pair| match (pair[0].loops.first(), pair[1].loops.first()) {
        (Some(&a), Some(&b)) => std::ptr::eq(a, b),
        _ => false,
    });
    let neighbours: Vec<_> = neighbours.map(|pair| (pair[0].statement, pair[1].statement)).collect();
    let nest = |statement: usize| model.statements[statement].loops.first();
    let is_stranger = |other| nest(other).is_none() || mentioned.iter().all(|&own| nest(own) != nest(other));

    let sketched = in_order(&graph, &mentioned);
    let mut orders = vec![sketched.clone()];
    for must_leave in [&is_stranger as &dyn Fn(usize) -> bool, &|_| true] {
        let mut order = sketched.clone();
        clear_between(&mut order, &graph, &neighbours, |other| !mentioned.contains(&other) && must_leave(other));
        orders.push(order);
    }
    orders.dedup();
    orders.retain(|order| !order.is_sorted());
    let ranks = |order: Vec<usize>| {
        let mut ranks = Vec::from_iter(0..model.statements.len());
        order.into_iter().zip(first..).for_each(|(statement, rank)| ranks[statement] = rank);
        ranks
    };
    orders.into_iter().map(ranks).collect()
}

/// An edge for each pair that conflicts within one iteration of the loops that it shares.
fn dependence_graph(model: &Model, range: std::ops::Range<usize>, oracle: &dyn Oracle) -> DiGraphMap<usize, ()> {
    let mut graph = DiGraphMap::new();
    for later in range.clone() {
        graph.add_node(later);
        for earlier in range.start..later {
            let (a, b) = (&model.statements[earlier], &model.statements[later]);
            let shared = a.loops.iter().zip(&b.loops).take_while(|(a, b)| a == b).count();
            let together = (0..shared).map(|depth| (depth, depth)).collect();
            let question = Question { earlier, later, together, direction: Direction::Any, rectangles: vec![] };
            if a.region == b.region && oracle.conflicts(&question) {
                graph.add_edge(earlier, later, ());
            }
        }
    }
    graph
}

/// The order nearest to the source's in which `wanted` are in order. Their dependences on each other give way, so
/// that the step which moves them can say why it cannot.
fn in_order(dependences: &DiGraphMap<usize, ()>, wanted: &[usize]) -> Vec<usize> {
    let mut graph = DiGraphMap::<usize, ()>::from_edges(wanted.windows(2).map(|pair| (pair[0], pair[1])));
    dependences.nodes().for_each(|statement| _ = graph.add_node(statement));
    for (earlier, later, ()) in dependences.all_edges() {
        if wanted.is_sorted() || !has_path_connecting(&graph, later, earlier, None) {
            graph.add_edge(earlier, later, ());
        }
    }
    let mut left: BTreeSet<usize> = graph.nodes().collect();
    let mut order = vec![];
    while let Some(&next) =
        left.iter().find(|&&node| graph.neighbors_directed(node, Incoming).all(|before| !left.contains(&before)))
    {
        left.remove(&next);
        order.push(next);
    }
    order
}

/// Moves each statement that must leave to before its run of neighbours, or after it if it depends on the run.
fn clear_between(
    order: &mut [usize],
    graph: &DiGraphMap<usize, ()>,
    neighbours: &[(usize, usize)],
    must_leave: impl Fn(usize) -> bool,
) {
    for run in neighbours.chunk_by(|a, b| a.1 == b.0) {
        let position = |statement| order.iter().position(|&other| other == statement);
        let (Some(start), Some(end)) = (position(run[0].0), position(run[run.len() - 1].1)) else { continue };
        let Some(stretch) = order.get_mut(start..=end) else { continue };
        let staying = stretch.iter().filter(|&&statement| !must_leave(statement));
        let dependent: BTreeSet<usize> =
            staying.flat_map(|&statement| Dfs::new(graph, statement).iter(graph)).collect();
        stretch.sort_by_key(|statement| match (must_leave(*statement), dependent.contains(statement)) {
            (true, false) => 0,
            (false, _) => 1,
            (true, true) => 2,
        });
    }
}

/// Ranks that put the statements of each `split` loop before the others of the loop round it.
pub fn rectangles_first(model: &Model, mentions: &[Mention]) -> Option<Vec<usize>> {
    let mut order = Vec::from_iter(0..model.statements.len());
    for mention in mentions.iter().filter(|mention| mention.is_in_split_loop()) {
        let loops = &model.statements[mention.statement].loops;
        let Some((_, around)) = loops.split_last() else { continue };
        let is_beside = |statement: &usize| model.statements[*statement].loops.starts_with(around);
        let (first, last) = (order.iter().position(is_beside)?, order.iter().rposition(is_beside)?);
        order[first..=last].sort_by_key(|statement| model.statements[*statement].loops != *loops);
    }
    let rank = |statement| order.iter().position(|own| *own == statement);
    (0..order.len()).map(rank).collect::<Option<_>>().filter(|_| !order.is_sorted())
}
