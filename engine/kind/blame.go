package kind

// Blame places a fault in the file's contents under its key, with the file's name. It returns nil for nil.
func (f *File) Blame(key string, err error) error {
	if err == nil {
		return nil
	}
	return Errorf(key, "%s: %w", f.Name, err)
}
