//! Threads, formatting, a caught panic and 128-bit integers, with the standard library linked in.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, mpsc};
use std::{panic, thread};

#[derive(Debug)]
struct Noisy(u8, u128);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("dropped {} {:#x}", self.0, self.1);
    }
}

fn main() {
    let workers = std::env::args().count() as u64 + 3;
    let totals = Arc::new(Mutex::new(HashMap::new()));
    let (sender, receiver) = mpsc::channel();
    let spawn = |id: u64| {
        let (totals, sender) = (Arc::clone(&totals), sender.clone());
        thread::spawn(move || {
            let sum: u64 = (0..1000 * id).map(|n| n.rotate_left(7).saturating_sub(id)).sum();
            totals.lock().unwrap().insert(format!("worker {id}"), sum);
            sender.send(u128::from(sum).pow(3)).unwrap();
        })
    };
    for handle in (1..=workers).map(spawn).collect::<Vec<_>>() {
        handle.join().unwrap();
    }
    drop(sender);
    let wide: u128 = receiver.iter().sum();
    let sorted: BTreeMap<_, _> = totals.lock().unwrap().drain().collect();
    println!("{sorted:#?} {wide} {:>10.3e} {}", wide as f64, (wide as f64 * -1e9) as i32);
    println!("{:?}", format!("{workers}.25").parse::<f32>().map(|x| (x.round(), x.max(9.5))));

    panic::set_hook(Box::new(|_| println!("panicking")));
    let caught = panic::catch_unwind(|| {
        let values = [Noisy(1, wide), Noisy(2, wide.swap_bytes())];
        println!("{:?}", values[workers as usize]);
    });
    println!("{:?}", caught.unwrap_err().downcast_ref::<String>());
    println!("{}", thread::spawn(|| panic!("in a thread")).join().is_err());
}
