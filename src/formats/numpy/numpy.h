#ifndef SITU_FORMATS_NUMPY_NUMPY_H
#define SITU_FORMATS_NUMPY_NUMPY_H

#include "formats/source/dataset.h"

dataset_recogniser numpy_recognises;
dataset_opener numpy_open;

#endif
