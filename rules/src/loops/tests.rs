use super::*;

/// Dependences as distances along each loop, between statements whose loops are the same.
struct Distances(Vec<(usize, usize, Vec<i64>)>);

impl Oracle for Distances {
    fn conflicts(&self, question: &Question) -> bool {
        self.0.iter().any(|(earlier, later, distance)| {
            (*earlier, *later) == (question.earlier, question.later)
                && question.together.iter().all(|&(depth, _)| distance[depth] == 0)
                && match question.direction {
                    Direction::Any => true,
                    Direction::Backward(depth, _) => distance[depth] < 0,
                    Direction::Across(depth, _) => distance[depth] != 0,
                }
        })
    }

    fn is_regular(&self, _: usize, _: usize) -> bool {
        true
    }
}

/// For each statement, its source loops; the depth is the axis.
fn space(statements: &[&[usize]]) -> Space {
    let levels = |loops: &&[usize]| loops.iter().enumerate().map(|(axis, &source)| Level { source, axis }).collect();
    Space { statements: statements.iter().map(levels).collect() }
}

/// Whether the rules apply one below the other.
fn allows(space: &Space, dependences: &[(usize, usize, &[i64])], rules: &[Rule]) -> bool {
    let oracle =
        Distances(dependences.iter().map(|&(earlier, later, distance)| (earlier, later, distance.to_vec())).collect());
    let mut graph = LoopGraph::new(space, &oracle);
    let root = graph.class(space.whole(&Vec::from_iter(0..space.statements.len())));
    rules.iter().try_fold(root, |class, rule| Some(egg::Language::children(&graph.apply(class, rule)?)[0])).is_some()
}

fn lead(axis: Axis, stride: u64) -> Rule {
    Rule::Lead { axis, stride }
}

#[test]
fn interchange_and_tiling_need_forward_dependences() {
    let nest = space(&[&[0, 1]]);
    for rules in [&[lead(1, 1)][..], &[lead(0, 4), lead(1, 4)]] {
        assert!(allows(&nest, &[(0, 0, &[1, 1])], rules));
        assert!(!allows(&nest, &[(0, 0, &[1, -1])], rules));
    }
    assert!(allows(&nest, &[(0, 0, &[1, -1])], &[lead(0, 4), lead(0, 1), lead(1, 4)]));
    assert!(!allows(&nest, &[], &[lead(0, 4), lead(0, 3)]));
}

#[test]
fn fission_keeps_a_cycle_together() {
    let (nest, cut) = (space(&[&[0], &[0]]), [Rule::Sequence { first: vec![0] }]);
    assert!(allows(&nest, &[(0, 1, &[1])], &cut));
    assert!(!allows(&nest, &[(0, 1, &[0]), (1, 0, &[1])], &cut));
    assert!(allows(&nest, &[(1, 0, &[1])], &[Rule::Sequence { first: vec![1] }]));
}

#[test]
fn fusion_cannot_look_ahead() {
    let nests = space(&[&[0], &[1]]);
    assert!(allows(&nests, &[(0, 1, &[1])], &[lead(0, 1)]));
    assert!(!allows(&nests, &[(0, 1, &[-1])], &[lead(0, 1)]));
}

#[test]
fn saturation_holds_what_demand_would_add_and_stops_at_its_limit() {
    let (nest, oracle) = (space(&[&[0, 1], &[0, 1, 2], &[0, 1]]), Distances(vec![]));
    let sizes = [(0, 32), (1, 32), (2, 4)];
    let mut graph = LoopGraph::new(&nest, &oracle);
    let root = graph.class(nest.whole(&[0, 1, 2]));
    assert!(graph.saturate(&sizes, &[], 10_000));
    let saturated = graph.nodes();
    let rules = [lead(1, 32), Rule::Sequence { first: vec![0, 1] }, lead(0, 32), lead(1, 1)];
    rules.iter().fold(root, |class, rule| egg::Language::children(&graph.apply(class, rule).unwrap())[0]);
    assert_eq!(graph.nodes(), saturated);

    let mut graph = LoopGraph::new(&nest, &oracle);
    graph.class(nest.whole(&[0, 1, 2]));
    assert!(!graph.saturate(&sizes, &[], saturated / 2));
}
