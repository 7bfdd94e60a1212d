module extension

go 1.26.0
