//! Writes a call of an intrinsic from its signature in the table.

/// A back end, with the ways in which a call for it is tried.
pub struct Machine {
    /// How the names of its intrinsics start.
    pub prefix: &'static str,
    pub triple: &'static str,
    /// Those of all releases, since `llc` ignores one that it does not know.
    pub features: &'static str,
    /// Each has the words of an [`Attempt`], in the order of its fields.
    pub attempts: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub struct Attempt {
    pub processor: &'static str,
    /// What stands for `anyint`, `anyfloat`, `anyvector` and `any`.
    overloads: [&'static str; 4],
    /// The value of the immediates. After `=` it is that of every integer, for the releases that
    /// do not say which must be constant.
    constant: &'static str,
    /// `i8`, or the `data` that is accessed or its `element`.
    pointee: &'static str,
}

const X86_FEATURES: &str = "mmx 3dnowa sse4a xop fma4 fma f16c tbm bmi bmi2 adx rtm sha gfni vaes \
    avx512f avx512vl avx512bw avx512dq avx512cd avx512er avx512pf avx512ifma avx512vbmi \
    avx512vbmi2 avx512vnni avx512bitalg avx512vpopcntdq avx512bf16 avx512fp16 evex512 avxvnni \
    avxvnniint8 avxvnniint16 avxneconvert avx10.2-512 avx10.2 amx-tile amx-transpose amx-movrs \
    amx-tf32 amx-bf16 amx-fp16 amx-complex";

const MACHINES: &[Machine] = &[
    Machine {
        prefix: "aarch64.",
        triple: "aarch64-linux-gnu",
        features: "neon fullfp16 bf16 i8mm tme sve sve2 f32mm f64mm",
        attempts: &[
            "generic i32 f32 v4i32 v4i32 0 data",
            "generic i64 v4f32 v4f32 v4f32 0 i8",
            "generic i64 f32 nxv2i64 nxv2i64 0 element",
            "generic i64 f32 nxv4f32 nxv4f32 0 element",
        ],
    },
    Machine {
        prefix: "amdgcn.",
        triple: "amdgcn--",
        features: "",
        attempts: &[
            "gfx900 i32 f32 v4f32 f32 1 data",
            "gfx900 i32 f32 v4f32 v4f32 15 data",
            "gfx900 i32 f32 v4f32 i32 =1 data",
            "gfx90a i64 f32 v4f32 f32 0 data",
            "gfx1030 i32 f32 v4f32 i32 0 data",
        ],
    },
    Machine {
        prefix: "arm.",
        triple: "armv8a-linux-gnueabihf",
        features: "neon v8.2a fullfp16 bf16",
        attempts: &["generic i32 f32 v4i32 v4i32 0 i8", "generic i32 v4f32 v4f32 v4f32 0 i8"],
    },
    Machine {
        prefix: "hexagon.",
        triple: "hexagon",
        features: "hvxv65 hvx-length64b",
        attempts: &["hexagonv60 i32 f32 v16i32 v16i32 =0 i8"],
    },
    Machine {
        prefix: "nvvm.",
        triple: "nvptx64-nvidia-cuda",
        features: "ptx60 ptx63 ptx70 ptx78 ptx80",
        attempts: &["sm_70 i32 f32 v4f32 i32 0 data", "sm_86 i32 f32 v4f32 i32 =4 i8"],
    },
    Machine {
        prefix: "ppc.",
        triple: "powerpc64le-linux-gnu",
        features: "",
        attempts: &["pwr10 i64 f64 v4i32 i64 0 i8", "future i32 f32 v4i32 i32 0 i8"],
    },
    Machine {
        prefix: "riscv.",
        triple: "riscv64",
        features: "m a f d v experimental-v zbb zbc zbkb zbkc zbkx zknh zksh zksed zimop",
        attempts: &[
            "generic-rv64 i64 f32 nxv2i32 nxv2i32 0 data",
            "generic-rv64 i64 f32 nxv2f32 nxv2f32 0 data",
            "generic-rv64 i64 f32 nxv2i32 i64 0 element",
        ],
    },
    Machine {
        prefix: "s390.",
        triple: "s390x-linux-gnu",
        features: "",
        attempts: &["z14 i32 f32 v4i32 i32 0 i8"],
    },
    Machine {
        prefix: "wasm.",
        triple: "wasm32-unknown-unknown",
        features: "simd128 unimplemented-simd128 relaxed-simd atomics bulk-memory",
        attempts: &["generic i32 f32 v8i16 i32 =0 data", "generic i32 f32 v4f32 i32 0 element"],
    },
    Machine {
        prefix: "",
        triple: "x86_64-linux-gnu",
        features: X86_FEATURES,
        attempts: &[
            "x86-64 i32 f32 v4i32 i32 4 i8",
            "x86-64 i64 f32 v4f32 i32 =4 data",
            "x86-64 i32 f32 v4i32 i32 =1 i8",
        ],
    },
];

impl Machine {
    pub fn of(intrinsic: &str) -> &'static Self {
        MACHINES.iter().find(|machine| intrinsic.starts_with(machine.prefix)).unwrap()
    }

    pub fn attempts(&self) -> impl Iterator<Item = Attempt> {
        self.attempts.iter().map(|text| {
            let words: Vec<_> = text.split(' ').collect();
            let overloads = [words[1], words[2], words[3], words[4]];
            Attempt { processor: words[0], overloads, constant: words[5], pointee: words[6] }
        })
    }
}

/// A type as a suffix spells it: what comes before its scalar, such as `nxv4`, and that.
fn split(ty: &str) -> (&str, &str) {
    let Some(lanes) = ty.strip_prefix("nxv").or(ty.strip_prefix('v')) else { return ("", ty) };
    ty.split_at(ty.len() - lanes.trim_start_matches(|c: char| c.is_ascii_digit()).len())
}

/// A type as text spells it.
fn spell(ty: &str) -> String {
    let (shape, scalar) = split(ty);
    if let Some((scale, lanes)) = shape.split_once('v') {
        let scale = if scale.is_empty() { "" } else { "vscale x " };
        return format!("<{scale}{lanes} x {}>", spell(scalar));
    }
    match ty {
        "f16" => "half".to_owned(),
        "bf16" => "bfloat".to_owned(),
        "f32" => "float".to_owned(),
        "f64" => "double".to_owned(),
        "f128" => "fp128".to_owned(),
        _ if ty.len() == 2 && ty.starts_with('p') => format!("ptr addrspace({})", &ty[1..]),
        _ if ty.starts_with('p') => format!("{} addrspace({})*", spell(&ty[2..]), &ty[1..2]),
        _ => ty.to_owned(),
    }
}

fn patterns(signature: &str) -> Vec<&str> {
    let words = signature.split([':', ',']).filter(|word| !word.is_empty());
    words.map(|word| word.trim_start_matches('!')).collect()
}

/// The type of each result and parameter, with opaque pointers. An overloaded one is what
/// `earlier`, another signature of the intrinsic, has in its place.
fn types(signature: &str, earlier: &str, attempt: Attempt, space: u32) -> Option<Vec<String>> {
    let (own, earlier) = (patterns(signature), patterns(earlier));
    let mut overloads = Vec::new();
    for (at, pattern) in own.iter().enumerate().filter(|(_, it)| it.starts_with("any")) {
        let class = ["anyint", "anyfloat", "anyvector", "any"].iter().position(|it| it == pattern);
        overloads.push(match (earlier.get(at), class) {
            (Some(&ty), _) if own.len() == earlier.len() && ty.starts_with(['i', 'f', 'v']) => {
                ty.to_owned()
            }
            (_, Some(class)) => attempt.overloads[class].to_owned(),
            _ if *pattern == "anyptr" => format!("p{space}"),
            _ => format!("{}p{space}", split(attempt.overloads[2]).0),
        });
    }
    let mut unused = overloads.iter();
    let resolve = |pattern: &&str| {
        if pattern.starts_with("any") {
            return unused.next().cloned();
        }
        let (word, rest) =
            pattern.split_at(pattern.find(|c: char| c.is_ascii_digit()).unwrap_or(pattern.len()));
        let (number, detail) = rest.split_once('.').unwrap_or((rest, ""));
        let other = || Some(split(overloads.get(number.parse::<usize>().ok()?)?));
        Some(match word {
            "same" => other().map(|(shape, scalar)| format!("{shape}{scalar}"))?,
            "element" => other()?.1.to_owned(),
            "lanes" if detail != "?" => format!("{}{detail}", other()?.0),
            "wider" | "narrower" => {
                let (shape, scalar) = other()?;
                let bits: u32 = scalar[1..].parse().ok()?;
                let bits = if word == "wider" { bits * 2 } else { bits / 2 };
                format!("{shape}{}{bits}", &scalar[..1])
            }
            "ptr" => "p0".to_owned(),
            "p" | "i" | "f" | "bf" | "v" | "nxv" => (*pattern).to_owned(),
            _ => return None,
        })
    };
    own.iter().map(resolve).collect()
}

/// One form of an intrinsic.
#[derive(Clone, Copy)]
pub struct Form {
    pub name: &'static str,
    pub signature: &'static str,
    /// The signature of the form before, if there is one.
    pub earlier: &'static str,
    pub release: u32,
}

impl Form {
    pub fn function(self) -> String {
        format!("f_{}", self.name.replace('.', "_"))
    }

    /// A declaration, and the function that calls it. `None` if the table lacks the
    /// words for a type.
    pub fn call(self, attempt: Attempt) -> Option<String> {
        let name = self.name;
        let is_kernel = name.starts_with("amdgcn.");
        let mut types = types(self.signature, self.earlier, attempt, is_kernel.into())?;
        let is_typed = self.release < 15;
        if is_typed {
            let data = types.iter().find(|ty| !split(ty).1.starts_with('p')).cloned();
            let data = data.unwrap_or("i8".to_owned());
            let pointee = match attempt.pointee {
                "data" => &data,
                "element" => split(&data).1,
                other => other,
            };
            types
                .iter_mut()
                .filter(|ty| split(ty).1.starts_with('p'))
                .for_each(|ty| *ty += pointee);
        }
        let mut symbol = format!("@llvm.{name}");
        for (ty, pattern) in types.iter().zip(patterns(self.signature)) {
            if pattern.starts_with("any") {
                symbol += &format!(".{ty}");
            }
        }

        let (results, params) = self.signature.split_once(':')?;
        let (results, param_types) = types.split_at(results.split_terminator(',').count());
        let result = match results {
            [] => "void".to_owned(),
            [one] => spell(one),
            _ => {
                format!("{{{}}}", results.iter().map(|ty| spell(ty)).collect::<Vec<_>>().join(","))
            }
        };
        let all_constant = attempt.constant.starts_with('=') || name == "objectsize";
        let (mut declared, mut taken, mut passed) = (Vec::new(), Vec::new(), Vec::new());
        for (at, (ty, pattern)) in param_types.iter().zip(params.split(',')).enumerate() {
            let is_constant = pattern.starts_with('!') || all_constant && ty.starts_with('i');
            let constant = if ty == "i1" { "0" } else { attempt.constant.trim_start_matches('=') };
            let ty = spell(ty);
            if is_constant {
                passed.push(format!("{ty} {constant}"));
            } else {
                passed.push(format!("{ty} %a{at}"));
                taken.push(format!("{ty} %a{at}"));
            }
            declared.push(ty);
        }
        let [declared, taken, passed] = [declared, taken, passed].map(|list| list.join(", "));
        let call = format!("call {result} {symbol}({passed})");
        let place = if is_typed { format!("{result} addrspace(1)*") } else { spell("p1") };
        let (header, code) = match (is_kernel, results.is_empty()) {
            (true, true) => ("amdgpu_kernel void", format!("{call}\nret void")),
            (true, false) => (
                "amdgpu_kernel void",
                format!("%r = {call}\nstore volatile {result} %r, {place} null\nret void"),
            ),
            (false, true) => ("void", format!("{call}\nret void")),
            (false, false) => (&*result, format!("%r = {call}\nret {result} %r")),
        };
        Some(format!(
            "declare {result} {symbol}({declared})\ndefine {header} @{function}({taken}) {{\n{code}\n}}\n",
            function = self.function()
        ))
    }
}
