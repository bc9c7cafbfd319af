//! Types, their sizes, and constants.

use std::collections::HashSet;

use llvm_compat::TypeKind;

use crate::harness::{each_mode, ints, probe};

#[test]
fn types_tell_their_parts() {
    each_mode(|m| {
        let node = m.add_struct("a node")?;
        assert!(!node.is_sized() && node.fields().is_none());
        node.set_packed_fields(&[m.i8(), node.pointer(), m.int(24)?.array(2)?])?;
        assert_eq!(
            (node.kind(), node.name(), node.is_packed()),
            (TypeKind::Struct, Some("a node".into()), true)
        );
        assert_eq!(m.find_struct("a node"), Some(node));
        assert_eq!(node.fields().unwrap()[1].pointee(), Some(node));
        assert_eq!((node.size()?, node.alignment()?, node.offset_of(2)?), (17, 1, 9));
        let padded = m.struct_type(&[m.i8(), m.f64(), m.i16()])?;
        assert_eq!((padded.size()?, padded.alignment()?, padded.offset_of(2)?), (24, 8, 16));
        assert_eq!(m.packed_struct_type(padded.fields().unwrap())?.size()?, 11);
        assert_eq!(m.isize()?, m.i64());

        let floats = [m.f16(), m.bf16(), m.f32(), m.f64(), m.x86_f80(), m.f128(), m.ppc_f128()];
        assert_eq!(floats.map(|ty| ty.bits().unwrap()), [16, 16, 32, 64, 80, 128, 128]);
        assert_eq!(HashSet::from(floats.map(|ty| ty.to_string())).len(), floats.len());
        let signature =
            m.variadic_fn_type(m.void(), &[m.f32().pointer_in(3)?, m.i1().scalable_vector(2)?])?;
        assert_eq!(signature.to_string(), "void (float addrspace(3)*, <vscale x 2 x i1>, ...)");
        assert!(signature.is_variadic() && signature.params().unwrap()[1].is_scalable());
        assert_eq!(m.i8().array(1 << 40)?.size()?, 1 << 40);
        Ok(())
    });
}

#[test]
fn every_rust_integer_keeps_its_value() {
    each_mode(|m| {
        let wide = m.int(200)?;
        assert_eq!(wide.const_int(u128::MAX)?, wide.const_bits(&[u64::MAX; 2])?);
        assert_eq!(wide.const_int(i128::MIN)?.to_string(), format!("i200 {}", i128::MIN));
        assert_eq!(m.i128().const_int(u128::MAX)?, m.constant(-1_i128));
        assert_eq!(m.i128().const_int(i128::MIN)?, m.constant(i128::MIN));
        assert_eq!(m.isize()?.const_int(usize::MAX)?, m.isize()?.const_int(-1_isize)?);
        assert_eq!(m.i1().const_int(true)?, m.constant(true));
        let fits = [-129, -128, 0, 255, 256].map(|number| m.i8().const_int(number).is_ok());
        assert_eq!(fits, [false, true, true, true, false]);
        let error = m.int(127)?.const_int(u128::MAX).unwrap_err();
        assert_eq!(error.message(), format!("{} does not fit in `i127`", u128::MAX));
        Ok(())
    });
}

#[test]
fn constants_read_back() {
    each_mode(|m| {
        assert_eq!((m.constant(-2_i8).to_i64(), m.constant(-2_i8).to_u64()), (Some(-2), Some(254)));
        assert_eq!(m.constant(u128::MAX).to_bits(), Some(u128::MAX));
        assert_eq!(
            (m.constant(u128::MAX).to_i64(), m.constant(u128::MAX).to_u64()),
            (Some(-1), None)
        );
        assert_eq!(m.int(200)?.const_int(-1)?.to_string(), "i200 -1");
        assert_eq!(m.int(127)?.const_int(i128::MAX)?.to_i64(), Some(-1));
        assert_eq!(m.i1().const_int(-1)?, m.constant(true));
        for ty in [m.f16(), m.bf16(), m.f32(), m.f64(), m.x86_f80(), m.f128(), m.ppc_f128()] {
            let number = ty.const_float(-1.5)?;
            assert_eq!((number.to_f64(), number.to_u64()), (Some(-1.5), None));
            let bits = number.to_bits().unwrap();
            assert_eq!(ty.const_bits(&[bits as u64, (bits >> 64) as u64])?, number);
        }
        let signalling = 0x7fa0_0001;
        assert_eq!(m.constant(f32::from_bits(signalling)).to_bits(), Some(signalling.into()));
        for bytes in [&b""[..], b"\0\0", b"a\0\xff\"\\"] {
            assert_eq!(m.const_bytes(bytes).to_bytes().unwrap(), bytes);
        }
        let splat = m.i16().vector(2)?.const_int(7)?;
        assert_eq!((splat.elements().unwrap(), splat.to_u64()), (vec![m.constant(7_i16); 2], None));
        let pair = m.const_struct(&[m.ptr().zero()?, m.f32().poison()?])?.elements().unwrap();
        assert!(pair[0].is_zero() && pair[1].is_undefined() && !pair[0].is_undefined());
        Ok(())
    });
}

#[test]
fn wide_integers_run() {
    probe(|m, p| {
        let wide = m.int(256)?;
        let carried = p.add(wide.const_bits(&[u64::MAX, u64::MAX, 5])?, wide.const_int(1)?)?;
        p.sees(carried, [0_u64, 0, 6, 0]);
        p.sees(wide.const_int(-2)?, [-2_i64, -1, -1, -1]);
        Ok(())
    });
}

#[test]
fn initialisers_hold_addresses() {
    probe(|m, p| {
        let numbers = m.add_global("numbers", m.i32().array(3)?)?;
        numbers.set_initializer(ints(numbers.value_type(), &[10, 20, 30])?)?;
        let last = m.const_gep(numbers.value_type(), numbers, &[m.constant(0), m.constant(2)])?;
        let first = m.const_gep(numbers.value_type(), numbers, &[m.constant(0), m.constant(0)])?;
        assert_eq!(first.as_global(), Some(numbers));

        let node = m.add_struct("node")?;
        node.set_fields(&[node.pointer(), m.f32().pointer(), m.i64(), m.ptr()])?;
        let ring = m.add_global("ring", node)?;
        let fields = [ring.into(), last, first.const_coerce(m.i64())?, m.add_string("a\0b")];
        ring.set_initializer(node.const_aggregate(&fields)?)?;
        assert_eq!(ring.initializer().unwrap().elements().unwrap()[0].as_global(), Some(ring));

        let again = p.load(node, p.load(node.pointer(), ring)?)?;
        p.sees(p.load(m.i32(), p.coerce(p.extract_value(again, 1)?, m.ptr())?)?, 30);
        p.sees(p.load(m.i32(), p.coerce(p.extract_value(again, 2)?, m.ptr())?)?, 10);
        p.sees(p.load(m.i8().array(4)?, p.extract_value(again, 3)?)?, *b"a\0b\0");
        Ok(())
    });
}

#[test]
fn a_wide_integer_is_read_if_its_value_fits() {
    each_mode(|m| {
        for ty in [m.int(129)?, m.int(256)?, m.int(1000)?] {
            let read =
                |value: llvm_compat::Value<'_>| (value.to_u64(), value.to_i64(), value.to_bits());
            assert_eq!(read(ty.const_int(7)?), (Some(7), Some(7), Some(7)));
            assert_eq!(read(ty.const_int(-7)?), (None, Some(-7), None));
            assert_eq!(read(ty.const_int(i64::MIN)?), (None, Some(i64::MIN), None));
            assert_eq!(
                read(ty.const_int(u64::MAX)?),
                (Some(u64::MAX), None, Some(u64::MAX.into()))
            );
            assert_eq!(read(ty.const_int(u128::MAX)?), (None, None, Some(u128::MAX)));
            let mut words = vec![0; ty.bits().unwrap().div_ceil(64) as usize];
            (words[0], words[2]) = (7, 1);
            assert_eq!(read(ty.const_bits(&words)?), (None, None, None));
        }
        Ok(())
    });
}
