//! Depth against CPU time: one hunt, given more time again and again, as a table and a plot.

use std::{fmt::Write, fs, path::Path};

use crate::{
    Options,
    measure::{cost_of, levels_made},
    support::Sandbox,
};

const CPU_SECONDS: [u64; 9] = [1, 2, 5, 10, 30, 60, 120, 300, 600];

pub fn run(options: &Options) {
    let sandbox = Sandbox::with_spec(include_str!("../specs/panels-hunt-pins.toml"));
    let (mut points, mut cpu) = (Vec::new(), 0.0);
    for target in
        CPU_SECONDS.into_iter().filter(|&target| target <= options.seconds.unwrap_or(u64::MAX))
    {
        let wall_ms = ((target as f64 - cpu) * 500.0).max(100.0) as u64;
        cpu += cost_of(
            &sandbox,
            &format!("run spec.toml --out out --threads 2 --time-limit {wall_ms}ms"),
        )
        .cpu;
        let depth = levels_made(&sandbox).last().unwrap()["depth"].as_f64().unwrap();
        println!("curve: {depth} moves after {cpu:.1} CPU s");
        points.push((cpu, depth));
    }
    cost_of(&sandbox, "verify out");
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("depth.svg");
    fs::write(&path, plot(&points)).unwrap();
    println!("curve: plotted in {}\n", path.display());
}

fn plot(points: &[(f64, f64)]) -> String {
    let top = points.iter().map(|&(_, depth)| depth).fold(1.0, f64::max);
    let x = |seconds: f64| 50.0 + 550.0 * seconds.ln() / 600f64.ln();
    let y = |depth: f64| 250.0 - 200.0 * depth / top;
    let mut svg = String::from(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 300" font-family="system-ui,sans-serif" font-size="13" text-anchor="middle" fill="#3d3a45">
<rect width="640" height="300" fill="#fff"/><path d="M30 250H620" stroke="#3d3a45"/>
<text x="320" y="20">Fewest moves of the deepest 7×7 box with four pins</text><text x="320" y="292">CPU time, on a logarithmic scale</text>
"##,
    );
    for (seconds, label) in [(1.0, "1 s"), (10.0, "10 s"), (60.0, "1 min"), (600.0, "10 min")] {
        writeln!(svg, r##"<path d="M{0:.0} 250v5" stroke="#3d3a45"/><text x="{0:.0}" y="270">{label}</text>"##, x(seconds)).unwrap();
    }
    let line: Vec<_> = points
        .iter()
        .map(|&(seconds, depth)| format!("{:.0},{:.0}", x(seconds), y(depth)))
        .collect();
    writeln!(
        svg,
        r##"<polyline points="{}" fill="none" stroke="#e4572e" stroke-width="2"/>"##,
        line.join(" ")
    )
    .unwrap();
    for &(seconds, depth) in points {
        let (x, y) = (x(seconds), y(depth));
        writeln!(svg, r##"<circle cx="{x:.0}" cy="{y:.0}" r="4" fill="#e4572e"/><text x="{x:.0}" y="{y:.0}" dy="-10">{depth}</text>"##).unwrap();
    }
    svg + "</svg>\n"
}
