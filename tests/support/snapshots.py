"""Reads snapshots with VTK itself."""

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOHDF import vtkHDFReader


class Snapshot:
    def __init__(self, path):
        reader = vtkHDFReader()
        reader.SetFileName(str(path))
        reader.Update()
        self.image = reader.GetOutput()

    def __getitem__(self, name):
        return vtk_to_numpy(self.image.GetPointData().GetArray(name))

    def positions(self):
        return np.array([self.image.GetPoint(i) for i in range(self.image.GetNumberOfPoints())])

    def time(self):
        return self.image.GetFieldData().GetArray("TimeValue").GetValue(0)
