// A lane that is masked off must not divide by what it happens to hold.
// RUN: exits 0 bittrue check %s --engines interp --trials 30000
module {
  func.func @kernel_f3(%arg0: i129, %arg1: memref<4xi129>, %arg2: i129) attributes {itypes = "sss", otypes = ""} {
    affine.for %0 = 0 to 4 {
      %1 = affine.load %arg1[%0] {from = "A0"} : memref<4xi129>
      %2 = arith.constant -340282366920938463463374607431768211455 : i129
      %3 = arith.maxsi %1, %2 : i129
      %4 = arith.constant 1 : i129
      %5 = arith.ori %arg2, %4 : i129
      %6 = arith.remsi %3, %5 : i129
      %7 = arith.constant 2 : index
      %8 = arith.subi %0, %7 : index
      %9 = arith.index_cast %8 {unsigned} : index to i2
      %10 = arith.index_castui %9 : i2 to index
      memref.store %6, %arg1[%10] {to = "A0"} : memref<4xi129>
      %11 = arith.constant 2 : index
      %12 = arith.muli %0, %11 : index
      %13 = arith.index_cast %12 {unsigned} : index to i2
      %14 = arith.index_castui %13 : i2 to index
      %15 = memref.load %arg1[%14] {from = "A0"} : memref<4xi129>
      %16 = arith.extsi %15 : i129 to i130
      %17 = affine.load %arg1[%0] {from = "A0"} : memref<4xi129>
      %18 = affine.load %arg1[%0] {from = "A0"} : memref<4xi129>
      %19 = arith.constant 3 : index
      %20 = arith.muli %0, %19 : index
      %21 = arith.constant 2 : index
      %22 = arith.ceildivsi %20, %21 : index
      %23 = arith.constant 2 : index
      %24 = arith.cmpi eq, %22, %23 : index
      %25 = arith.index_cast %0 : index to i129
      %26 = arith.cmpi ne, %25, %arg0 : i129
      %27 = arith.andi %24, %26 {unsigned} : i1
      %28 = arith.extui %27 {unsigned} : i1 to i7
      %29 = arith.extui %28 : i7 to i129
      %30 = arith.shli %18, %29 : i129
      %31 = arith.trunci %30 {unsigned} : i129 to i7
      %32 = arith.extui %31 : i7 to i129
      %33 = arith.shli %17, %32 : i129
      %34 = arith.extsi %33 : i129 to i130
      %35 = arith.subi %16, %34 : i130
      %36 = arith.trunci %35 : i130 to i129
      %37 = arith.constant 2 : index
      %38 = arith.muli %0, %37 : index
      %39 = arith.index_cast %38 {unsigned} : index to i2
      %40 = arith.index_castui %39 : i2 to index
      memref.store %36, %arg1[%40] {to = "A0"} : memref<4xi129>
    } {loop_name = "i5"}
    return
  }
  func.func @kernel_xcel0(%arg0: memref<4xi129>, %arg1: i129, %arg2: memref<4xi129>, %arg3: i8) attributes {itypes = "sssu", otypes = ""} {
    %0 = affine.load %arg0[1] {from = "A0"} : memref<4xi129>
    %1 = arith.index_cast %0 : i129 to index
    %2 = arith.index_cast %1 {unsigned} : index to i3
    %3 = arith.constant {unsigned} 3 : i3
    %4 = arith.minui %2, %3 {unsigned} : i3
    %5 = arith.index_castui %4 : i3 to index
    %6 = memref.load %arg0[%5] {from = "A0"} : memref<4xi129>
    %7 = affine.load %arg2[2] {from = "T6"} : memref<4xi129>
    %8 = arith.cmpi ne, %6, %7 : i129
    scf.if %8 {
      %9 = affine.load %arg0[2] {from = "A0"} : memref<4xi129>
      %10 = arith.cmpi sgt, %9, %arg1 : i129
      %11 = arith.extui %10 {unsigned} : i1 to i2
      %12 = arith.index_castui %11 : i2 to index
      %13 = memref.load %arg0[%12] {from = "A0"} : memref<4xi129>
      %14 = arith.constant {unsigned} 1 : i8
      %15 = arith.maxui %arg3, %14 {unsigned} : i8
      %16 = arith.extui %15 : i8 to i129
      %17 = arith.floordivsi %arg1, %16 : i129
      %18 = arith.muli %17, %16 : i129
      %19 = arith.subi %arg1, %18 : i129
      %20 = arith.constant {unsigned} 1 : i8
      %21 = arith.extui %20 : i8 to i129
      %22 = arith.cmpi slt, %19, %21 : i129
      %23 = arith.trunci %arg1 {unsigned} : i129 to i2
      %24 = arith.index_castui %23 : i2 to index
      %25 = memref.load %arg0[%24] {from = "A0"} : memref<4xi129>
      %26 = affine.load %arg0[2] {from = "A0"} : memref<4xi129>
      %27 = arith.trunci %26 : i129 to i7
      %28 = arith.bitcast %27 {unsigned} : i7 to i7
      %29 = arith.extui %28 : i7 to i129
      %30 = arith.shli %25, %29 : i129
      %31 = affine.load %arg0[2] {from = "A0"} : memref<4xi129>
      %32 = affine.load %arg2[3] {from = "T6"} : memref<4xi129>
      %33 = arith.cmpi sge, %arg1, %32 : i129
      %34 = arith.extui %33 {unsigned} : i1 to i9
      %35 = arith.constant {unsigned} 129 : i9
      %36 = arith.remui %34, %35 {unsigned} : i9
      %37 = arith.extui %36 : i9 to i129
      %38 = arith.shli %31, %37 : i129
      %39 = arith.trunci %38 {unsigned} : i129 to i4
      %40 = arith.constant {unsigned} 3 : i4
      %41 = arith.andi %39, %40 {unsigned} : i4
      %42 = arith.index_castui %41 : i4 to index
      %43 = memref.load %arg0[%42] {from = "A0"} : memref<4xi129>
      %44 = arith.cmpi slt, %30, %43 : i129
      %45 = arith.andi %22, %44 {unsigned} : i1
      %46 = arith.extui %45 : i1 to i127
      %47 = arith.extsi %46 : i127 to i130
      %48 = arith.constant 4 : i13
      %49 = arith.extsi %48 : i13 to i65
      %50 = arith.trunci %49 {unsigned} : i65 to i3
      %51 = arith.extui %50 {unsigned} : i3 to i8
      %52 = arith.shli %arg3, %51 {unsigned} : i8
      %53 = arith.extui %52 : i8 to i130
      %54 = arith.constant -340282366920938463463374607431768211455 : i129
      %55 = arith.maxsi %arg1, %54 : i129
      %56 = arith.constant 0 : i129
      %57 = arith.cmpi eq, %13, %56 : i129
      %58 = arith.constant 1 : i129
      %59 = arith.select %57, %58, %13 : i129
      %60 = arith.remsi %55, %59 : i129
      %61 = arith.extsi %60 : i129 to i130
      %62 = arith.addi %53, %61 : i130
      %63 = arith.cmpi sge, %47, %62 : i130
      %64 = arith.extui %63 : i1 to i129
      %65 = arith.trunci %arg3 {unsigned} : i8 to i2
      %66 = arith.index_castui %65 : i2 to index
      memref.store %64, %arg2[%66] {to = "T6"} : memref<4xi129>
    }
    return
  }
  func.func @kernel(%arg0: memref<4xi129>, %arg1: i8, %arg2: i129) -> memref<4xi129> attributes {itypes = "sus", otypes = "s"} {
    %0 = arith.extui %arg1 : i8 to i129
    func.call @kernel_f3(%0, %arg0, %arg2) : (i129, memref<4xi129>, i129) -> ()
    %1 = affine.load %arg0[0] {from = "A0"} : memref<4xi129>
    %2 = memref.alloc() {name = "T6"} : memref<4xi129>
    linalg.fill ins(%1 : i129) outs(%2 : memref<4xi129>)
    func.call @kernel_xcel0(%arg0, %arg2, %2, %arg1) : (memref<4xi129>, i129, memref<4xi129>, i8) -> ()
    return %2 : memref<4xi129>
  }
}
